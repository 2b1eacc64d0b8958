from uac_git.cli import main

main(prog_name="uac-git")

"""The examples in the docs are run.

A `console` block is typed into a shell, and must print what it shows. `...` stands for
any text. A `python` block is run, and an `sh` block, which needs a service, is parsed.
"""

import doctest
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import TODAY
from uac_git.cli import main

ROOT = Path(__file__).parent.parent
README, TUTORIAL, SERVER = (
    ROOT / name for name in ("README.md", "docs/tutorial.md", "docs/server.md")
)
PAGES = [README, *sorted((ROOT / "docs").glob("*.md"))]

# A commit, as 35af4cf, or the id of a fact or a message: these hash the time of day.
# Readers type the ids of records, alerts and questions, so those must be exact.
VARYING = re.compile(r"\b([0-9a-f]{7}|[fm]_[0-9a-f]{16})\b")
# A block that the reader is to save starts with its path: "# ~/tutorial/refill.py".
SAVED_AS = re.compile(r"# ~/(\S+)\n")


def blocks(page, language):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE
    )


def session(page):
    """Each command on the page, with the output that is shown under it."""
    steps = re.split(r"(?m)^\$ ", "".join(blocks(page, "console")))[1:]
    return [step.split("\n", 1) for step in steps]


def matches(shown, printed):
    shown, printed = (VARYING.sub("HASH", text) for text in (shown, printed))
    return doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS)


def statuses(command, shown):
    if re.search(r"(?m)^uac-git: ", shown):
        return {2}
    return {0, 1} if command.startswith("uac-git check") else {0}


def follow(steps, home, folder, **settings):
    """Types the commands into one shell, as a reader whose home folder this is."""
    script = [f'uac-git() {{ {shlex.quote(sys.executable)} -P -m uac_git "$@"; }}']
    script += [f"{command}\nprintf '\\0%s\\0' $?" for command, _ in steps]
    transcript = subprocess.run(
        ["bash", "-c", "\n".join(script)],
        cwd=folder,
        env=os.environ | {"HOME": str(home), "UAC_GIT_EMBEDDING": "none"} | settings,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout
    results = re.findall(r"([^\0]*)\0(\d+)\0", transcript)
    for (command, shown), (printed, status) in zip(steps, results, strict=True):
        story = f"$ {command}\n{printed}\nThe page shows:\n{shown}"
        # An answer from curl does not end its line.
        assert matches(shown.rstrip("\n"), printed.rstrip("\n")), story
        assert int(status) in statuses(command, shown), story


@pytest.fixture(scope="module")
def after_the_tutorial(tmp_path_factory):
    home = tmp_path_factory.mktemp("reader")
    follow(session(TUTORIAL), home, ROOT)
    return home


def test_the_tutorial_works_years_later_in_another_time_zone(tmp_path):
    day = "2031-02-17"
    steps = [(typed, shown.replace(TODAY, day)) for typed, shown in session(TUTORIAL)]
    follow(steps, tmp_path, ROOT, UAC_GIT_TODAY=day, TZ="Pacific/Auckland")


def test_the_readmes_session(tmp_path):
    follow(session(README), tmp_path, tmp_path)


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if session(p) and p not in (README, TUTORIAL, SERVER)],
    ids=lambda page: page.stem,
)
def test_a_page_carries_on_from_the_tutorial(page, after_the_tutorial, tmp_path):
    home = shutil.copytree(after_the_tutorial, tmp_path / "reader")
    for code in blocks(page, "python"):
        if saved := SAVED_AS.match(code):
            (home / saved[1]).write_text(code)
    follow(session(page), home, home / "tutorial/alice")


@pytest.mark.skipif(not shutil.which("curl"), reason="curl is not installed")
def test_the_servers_session(tmp_path):
    serve = [sys.executable, "-P", "-m", "uac_git", "serve", "users/", "--port=0"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"127\.0\.0\.1:\d+", server.stdout.readline())[0]
            steps = [
                (command.replace("127.0.0.1:8000", address), shown)
                for command, shown in session(SERVER)
            ]
            follow(steps, tmp_path, tmp_path, no_proxy="127.0.0.1")
        finally:
            server.terminate()


@pytest.mark.parametrize(
    "step",
    [
        ("echo 35af4cf edit: 2 records", "a269124 edit: 1 record\n"),
        ("echo r_6bd89f84adfeaf28", "r_dcdd53216f3ba213\n"),
        ("echo unexpected", ""),
        ("false", "...\n"),
    ],
)
def test_a_wrong_example_is_noticed(step, tmp_path):
    with pytest.raises(AssertionError):
        follow([step], tmp_path, tmp_path)


@pytest.mark.parametrize(
    "code",
    [
        pytest.param(code, id=page.stem)
        for page in PAGES
        for code in blocks(page, "python")
        if not SAVED_AS.match(code)
    ],
)
def test_python(code, memory):
    assert "assert" in code
    exec(code, {})


def test_shell_examples_use_real_commands_and_options():
    rows = [
        row
        for page in PAGES
        for block in blocks(page, "sh")
        for row in block.split("\n")
    ]
    commands = [
        shlex.split(row, comments=True)[1:]
        for row in rows
        if row.startswith("uac-git ")
    ]
    assert commands
    for words in commands:
        name, *rest = words[2:] if words[0] == "-C" else words
        main.commands[name].make_context(name, rest)


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()
        ):
            text = (page.parent / target if target else page).read_text(
                errors="replace"
            )
            headings = [
                re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-")
                for h in re.findall(r"(?m)^#+ (.*)", text)
            ]
            assert not anchor or anchor in headings, f"{page.name}: {target}#{anchor}"


def test_the_readme_links_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", README.read_text()))
    assert linked == {page.name for page in PAGES[1:]}

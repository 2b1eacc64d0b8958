# Save as .github/workflows/daily-check.yml in a PRIVATE memory repository.
# A failed run notifies you. Its log quotes your own words.
name: Daily check

on:
  schedule:
    - cron: "17 6 * * *"
  push:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0 # The whole history, so that lost lines are noticed.
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      # Set this repository variable to where you get uac-git: git+https://…
      - run: python -I -m pip install "${SOURCE:?set the variable UAC_GIT_SOURCE}"
        env:
          SOURCE: ${{ vars.UAC_GIT_SOURCE }}
      - run: uac-git check --format github

"""Real git, mypy and sandbox, in a home folder of their own."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import settings

from uac_git import Memory

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

TODAY = "2025-06-10"


@pytest.fixture(scope="session", autouse=True)
def isolated(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("GIT_", "UAC_GIT_", "ANTHROPIC_", "OPENAI_", "XDG_")):
                patch.delenv(name)
        # The embedding model is downloaded once, not once a run.
        patch.setenv(
            "HF_HOME",
            os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")),
        )
        patch.setenv("HOME", str(home))
        patch.setenv("GIT_CONFIG_NOSYSTEM", "1")
        patch.setenv("UAC_GIT_TODAY", TODAY)
        patch.setenv("TZ", "UTC")
        yield


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # A fleet run sets this for its workers, and it would outlast that test.
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)


@pytest.fixture(scope="session")
def mypy_cache(isolated, tmp_path_factory):
    """mypy reads the standard library once, not once a test."""
    memory = Memory.init(tmp_path_factory.mktemp("warm") / "memory")
    memory.put("allergies", {"substance": "latex"})
    memory.put("medications", {"name": "aspirin"})
    return memory.path / ".git/uac/mypy"


@pytest.fixture(scope="session")
def empty_memory(mypy_cache, tmp_path_factory):
    memory = Memory.init(tmp_path_factory.mktemp("empty") / "alice", timezone="UTC")
    shutil.copytree(mypy_cache, memory.path / ".git/uac/mypy")
    return memory.path


@pytest.fixture(scope="session")
def alarmed_memory(empty_memory, tmp_path_factory):
    memory = Memory(
        shutil.copytree(empty_memory, tmp_path_factory.mktemp("full") / "a")
    )
    memory.remember("I'm allergic to penicillin.", date="2025-02-03")
    memory.remember("My dentist prescribed me amoxicillin.", date="2025-06-09")
    return memory.path


@pytest.fixture
def memory(empty_memory, tmp_path):
    return Memory(shutil.copytree(empty_memory, tmp_path / "alice"))


@pytest.fixture
def alarmed(alarmed_memory, tmp_path):
    """Alice is allergic to penicillin, and takes amoxicillin."""
    return Memory(shutil.copytree(alarmed_memory, tmp_path / "alice"))

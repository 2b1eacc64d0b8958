"""Adding, listing and removing rules."""

import os
from pathlib import Path

from uac_git.drafting.draft import Draft
from uac_git.drafting.rows import verbatim
from uac_git.drafting.rules import RULE_NAMES, declare_imports, is_rule_name
from uac_git.engines.interface import BadReply
from uac_git.gate.formatting import tidied
from uac_git.model.errors import EngineError, GateError, InputError
from uac_git.model.lines import DATA, OWNERS_EDIT, Rule, Supersede
from uac_git.model.results import Finding, RuleInfo, WriteResult
from uac_git.model.text import one_line
from uac_git.model.times import now
from uac_git.pipeline.rules import write_rule
from uac_git.render.constraints import rule_list, rule_names, rule_path
from uac_git.sandbox.run import Sandbox
from uac_git.sources.formats import read_source_code
from uac_git.sources.remembered import statement
from uac_git.workspace.workspace import Workspace, up_to_date
from uac_git.workspace.writing import writing


def list_rules(workspace: Workspace) -> list[RuleInfo]:
    head = workspace.head()
    return rule_list(head.state, head.code)


def add_rule(
    workspace: Workspace, rule: str | os.PathLike[str], engine: str | None
) -> WriteResult:
    """From a file, a request in words, or the name of a rule that was removed."""
    if not isinstance(rule, str) or rule.endswith(".py"):
        return _add_file(workspace, Path(rule))
    head = workspace.head()
    if rule in head.state.rules or rule in head.pack.rules:
        return _restore(workspace, rule)
    chosen = workspace.engine(engine)
    with writing(workspace, chosen) as write:
        head = workspace.head()
        # The request is the rule's source, as a message is a record's.
        draft = Draft(head, DATA)
        fact = verbatim(draft, statement(head, rule, None))
        try:
            reason = write_rule(
                write, chosen, head.with_lines(draft.lines), rule, [fact], draft.lines
            )
        except BadReply as error:
            raise EngineError(
                f"the model's rule did not pass ({error}); reword it, or write a"
                " FILE.py"
            ) from None
        write.notes += (
            [f"No rule was written: {one_line(reason, 300)}"] if reason else []
        )
    return write.result


def _add_file(workspace: Workspace, file: Path) -> WriteResult:
    name = file.stem.lower().replace("-", "_").replace(" ", "_")
    if not is_rule_name(name):
        raise InputError(f"rename {one_line(file.name)}: {RULE_NAMES}")
    source, path = tidied(read_source_code(file)), rule_path(name)
    with writing(workspace) as write, write.locked() as head:
        draft = Draft(head, OWNERS_EDIT)
        declare_imports(draft, source)
        after = head.changed({path: source.encode()}).with_lines(draft.finish())
        result = Sandbox(after.code, workspace.repo.cache).check(
            [path], now(head.settings).date()
        )[path]
        if isinstance(result, Finding):
            raise GateError("the rule fails when it runs; nothing was stored", [result])
        if after.files != head.files:
            verb = "replaced" if path in head.files else "added"
            write.commit_snapshot(head, after, f"rule: 1 rule {verb}")
            write.notes.append(
                f"Yours now runs in place of the standard rule {name}. To have both,"
                " run `uac-git undo`, and add the file under another name."
                if name in head.pack.rules
                else f"{verb.capitalize()} the rule {name}."
            )
    return write.result


def _restore(workspace: Workspace, name: str) -> WriteResult:
    with writing(workspace) as write, write.locked() as head:
        removal = head.state.rules.get(name)
        if removal is None or removal.source is not None:
            write.notes.append(f"{name} runs whenever there are records for it.")
        else:
            draft = Draft(head, OWNERS_EDIT)
            draft.add(Supersede, targets=(removal.id,))
            after = up_to_date(head.with_lines(draft.lines))
            if name not in head.pack.rules and name not in after.state.rules:
                raise InputError(
                    f"{name} was a file of your own; add that again, with `uac-git rule"
                    f" add {name}.py`"
                )
            write.commit_snapshot(head, after, "rule: 1 removal taken back")
    return write.result


def remove_rule(workspace: Workspace, name: str) -> WriteResult:
    name = Path(name).name.removesuffix(".py")
    with writing(workspace) as write, write.locked() as head:
        present = rule_names(head.files)
        if name not in present and name not in head.pack.rules:
            known = (
                f"use one of {', '.join(present)}" if present else "there are none yet"
            )
            raise InputError(f"there is no rule '{one_line(name, 60)}'; {known}")
        draft = Draft(head, OWNERS_EDIT)
        known_rule = head.state.rules.get(name)
        # Only names like these can come back by themselves.
        if is_rule_name(name) and (known_rule is None or known_rule.source is not None):
            draft.add(Rule, name=name, source=None)
        after = head.changed({rule_path(name): None}).with_lines(draft.lines)
        if after.files != head.files:
            write.commit_snapshot(head, after, "rule: 1 rule removed")
    return write.result

"""A rule runs again exactly when its answer may have changed."""

from uac_git.sandbox.run import Sandbox


def test_a_write_runs_only_the_rules_that_can_see_it(alarmed, monkeypatch):
    def spy(self, paths, today, real=Sandbox.check):
        ran.extend(paths)
        return real(self, paths, today)

    ran = []
    alarmed.check()
    monkeypatch.setattr(Sandbox, "check", spy)
    alarmed.put("plants", {"name": "fig"})
    assert alarmed.check().alerts and ran == []
    [medicine] = alarmed.records("medications")
    assert alarmed.update(medicine.id, {"name": "metformin"}).cleared
    assert "constraints/drug_allergy.py" in ran

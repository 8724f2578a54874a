"""A damaged project offers its newest backup."""

from crestline import synthetic
from crestline.project.contents import Project
from crestline.project.store import ProjectFile


def test_a_backup_opens_as_a_project_that_is_not_saved_yet(user, tmp_path):
    file = ProjectFile(tmp_path / "a.crestline")
    for _ in range(2):
        file.save(Project(site=synthetic.pit(days=10).site))
    file.path.write_bytes(file.path.read_bytes()[:100] + bytes(50_000))
    user.open(file.path)
    user.click("Open the backup", user.dialog)
    assert (user.state.site.name, user.state.file) == ("Synthetic pit", None)

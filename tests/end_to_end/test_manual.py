"""The manual's links lead somewhere, and its examples for h5py and job files run."""

import re

from program import ROOT, cineloom, inspect, read_json

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def links_of(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text()):
        name, _, anchor = target.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]


def test_every_link_leads_somewhere_and_every_page_is_listed():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []
    listed = {target for target, _ in links_of(ROOT / "docs/README.md")}
    assert [page.name for page in PAGES if page not in listed] == ["README.md"] * 2


def test_the_job_file_and_the_h5py_example_run(plain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "films").mkdir()
    (tmp_path / "films/tears-of-steel.mov").symlink_to(plain)
    (tmp_path / "films/tears-of-steel.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello\n")
    (tmp_path / "job.yaml").write_text(example("docs/commands.md", "yaml"))
    cineloom("run", "job.yaml", "--plan-only")
    assert len(read_json(tmp_path / "edits/opening/result.json")["clips"]) == 3

    read = {}
    exec(example("docs/archive.md", "python"), read)
    shots = inspect("archives/tears-of-steel.h5")["shots"]
    assert list(read["shot_starts"]) == [shot["start"] for shot in shots]
    assert list(read["dialogue"]) == ["Hello"]
    assert read["first_picture"].startswith(b"\xff\xd8")

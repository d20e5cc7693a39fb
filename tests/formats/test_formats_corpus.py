import shutil

import openpyxl
import pytest
from formats.pens import svc2004

from paraph.errors import CorpusError
from paraph.formats.corpus import read_corpus


@pytest.fixture
def lay_out(tmp_path):
    def write(*names):
        for name in names:
            (path := tmp_path / "corpus" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(svc2004())
        return tmp_path / "corpus"

    return write


def labels(corpus):
    return [(each.writer, each.kind, each.sitting, each.forger) for each in corpus.samples]


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("U7S11.TXT", ("7", "genuine", 2, None)),
        ("USER7_21.txt", ("7", "skilled", None, None)),
        ("U07S1.txt", ("7", "genuine", 1, None)),
        ("genuines/NFI-00703007.hwr", ("7", "genuine", None, None)),
        ("forgeries/NFI-01203007.hwr", ("7", "skilled", None, "12")),
        ("USER7/SIGN_FOR_USER7_USER2_3.csv", ("7", "skilled", None, "2")),
        ("GENUINE/SESSION2/007_2_1.sig", ("7", "genuine", 2, None)),
        ("FORGERY/007_f_1.sig", ("7", "skilled", None, None)),
        ("0119007_01.HWR", ("7", "skilled", None, "119")),
        ("ana/first.txt", ("ana", "genuine", None, None)),
        ("ana/U1S1.TXT", ("ana", "genuine", 1, None)),
        ("ana/forged/1.txt", ("ana", "skilled", None, None)),
        ("ana/Impostors/1.txt", ("ana", "skilled", None, None)),
        ("ana/imitations/1.txt", ("ana", "skilled", None, None)),
        ("ana/phone/1.txt", ("ana", "genuine", None, None)),
        ("ana/forger 2/1.txt", ("ana", "skilled", None, None)),
        ("skilled_forgeries/ana/1.txt", ("ana", "skilled", None, None)),
        ("ana/random/1.txt", ("ana", "random", None, None)),
        ("ana/forged/low force/1.txt", ("ana", "low-force", None, None)),
        ("Random forgeries/ana/1.txt", ("ana", "random", None, None)),
        ("Blind/1.txt", ("Blind", "genuine", None, None)),
    ],
)
def test_layouts(lay_out, name, label):
    assert labels(read_corpus(lay_out(name, "README.txt", ".DS_Store"))) == [label]


def test_a_folder_and_its_zip_are_in_writing_order_with_bad_files_apart(lay_out):
    folder = lay_out("U10S1.TXT", "U2S10.TXT", "U2S2.TXT", "U2S21.TXT")
    (folder / "U2S3.TXT").write_text("nothing")
    corpus = read_corpus(folder)
    assert [s.name for s in corpus.samples] == ["U2S2.TXT", "U2S10.TXT", "U2S21.TXT", "U10S1.TXT"]
    assert [(u.name, u.writer, u.kind) for u in corpus.unreadable] == [("U2S3.TXT", "2", "genuine")]
    assert read_corpus(shutil.make_archive(folder, "zip", folder.parent, "corpus")) == corpus


def test_folders_around_all_the_writers_name_none_of_them(lay_out):
    names = "ana/1.txt", "ana/forged/by bo/1.txt", "bo/1.txt", "notes.txt"
    corpus = read_corpus(lay_out(*(f"real and fake/data/{name}" for name in names)))
    expected = [("ana", "genuine"), ("ana", "skilled"), ("bo", "genuine")]
    assert [label[:2] for label in labels(corpus)] == expected


def test_folders_of_several_people_are_not_taken_for_writers(lay_out):
    with pytest.raises(CorpusError, match="test, train, or the folders in them such as ana, bo"):
        read_corpus(lay_out("train/ana/1.txt", "train/bo/1.txt", "test/cy/1.txt"))


def test_a_writers_other_folders_are_genuine_and_named_in_a_warning(lay_out, caplog):
    corpus = read_corpus(lay_out("ana/pen/1.txt", "ana/phone/1.txt", "bo/pen/1.txt"))
    assert [label[:2] for label in labels(corpus)] == [("ana", "genuine")] * 2 + [("bo", "genuine")]
    assert "folders such as pen, phone" in caplog.text


def test_one_writers_own_files_keep_their_folder_a_writers(lay_out):
    corpus = read_corpus(lay_out("ana/1.txt", "ana/forged/by bo/1.txt", "ana/forged/by cy/1.txt"))
    assert {sample.writer for sample in corpus.samples} == {"ana"}


@pytest.mark.parametrize("zipped", [False, True])
def test_one_writers_sub_folders_never_take_their_place(lay_out, zipped):
    def read(*names):
        folder = lay_out(*names)
        return read_corpus(shutil.make_archive(folder, "zip", folder) if zipped else folder)

    assert labels(read("ana/session2/1.txt", "ana/forged/1.txt")) == [
        ("ana", "genuine", 2, None),
        ("ana", "skilled", None, None),
    ]
    assert [each.writer for each in read("ana/1.txt", "ana/pen/1.txt").samples] == ["ana"] * 4
    with pytest.raises(CorpusError, match="may be ana, or the folders in them such as pen, phone"):
        read("ana/phone/1.txt")


def test_passing_over_a_folder_is_told(lay_out, caplog):
    read_corpus(lay_out("ana/pen/1.txt", "ana/phone/1.txt"))
    assert "as writers, the inner folders such as pen, phone" in caplog.text


def test_folders_name_the_writers_of_numbered_files_inside_another_folder_too(lay_out):
    corpus = read_corpus(lay_out("data/ana/U1S1.TXT", "data/bo/U1S1.TXT"))
    assert [sample.writer for sample in corpus.samples] == ["ana", "bo"]


def test_two_corpora_in_one_folder_are_not_merged(lay_out):
    with pytest.raises(CorpusError, match="one corpus at a time"):
        read_corpus(lay_out("a/U1S1.TXT", "a/U2S1.TXT", "b/U1S1.TXT", "b/U2S1.TXT"))


@pytest.mark.parametrize(
    "text",
    [
        "file,writer,kind,sitting\nx/b.txt,ana,genuine,2\na.txt,ana,genuine,1\nc.txt,ana,low-force,",
        "Our study\r\n\r\nFile Name; Writer ;Genuine;Kind;Session\r\nx\\b.txt;ana;YES;;2,0\r\n;;;;"
        "\r\na.txt;ana;TRUE;;1\r\nc.txt;ana;0;Low force;",
    ],
)
def test_manifests(lay_out, text):
    manifest = lay_out("a.txt", "x/b.txt", "c.txt") / "manifest.csv"
    manifest.write_bytes(text.encode("utf-16"))
    expected = [("ana", "genuine", 1, None), ("ana", "genuine", 2, None)]
    assert labels(read_corpus(manifest)) == [*expected, ("ana", "low-force", None, None)]
    assert read_corpus(manifest.parent).samples == read_corpus(manifest).samples


@pytest.mark.parametrize("row", ["b,ana,1", "b,ana,", "b,ana,genuin", "a,bo,real", "b,Ana,real"])
def test_a_doubtful_manifest_row_is_named(lay_out, row):
    manifest = lay_out("a", "b") / "list.csv"
    manifest.write_text(f"file,writer,kind\na,ana,genuine\n{row}")
    with pytest.raises(CorpusError, match=r"list\.csv: line 3"):
        read_corpus(manifest)


@pytest.mark.parametrize("name", ["list.xlsx", "LIST.XLSX"])
def test_a_workbook_is_a_manifest_in_any_letter_case(lay_out, name):
    book = openpyxl.Workbook()
    for row in (("file", "writer"), ("a.txt", "ana")):
        book.active.append(row)
    book.save(manifest := lay_out("a.txt") / name)
    assert labels(read_corpus(manifest)) == [("ana", "genuine", None, None)]


def test_notes_are_passed_over_in_any_letter_case(lay_out):
    corpus = read_corpus(lay_out("ana/1.txt", "ana/notes.md", "ana/MORE.MD"))
    assert [sample.name for sample in corpus.samples] == ["ana/1.txt"]


def test_the_svc2004_sample(corpora):
    corpus = read_corpus(corpora / "svc2004-sample")
    assert (len(corpus.samples), sum(each.genuine for each in corpus.samples)) == (200, 100)


def test_a_manifest_in_a_zip_names_only_what_is_in_the_zip(lay_out):
    folder = lay_out("a.txt")
    (folder / "manifest.csv").write_text(f"file,writer\n{folder}/a.txt,ana\n../corpus/a.txt,ana")
    corpus = read_corpus(shutil.make_archive(folder, "zip", folder))
    assert (len(corpus.samples), len(corpus.unreadable)) == (0, 2)


def test_a_zip_of_one_writers_folder(lay_out):
    folder = lay_out("ana/1.txt")
    assert read_corpus(shutil.make_archive(folder, "zip", folder)).samples[0].writer == "ana"

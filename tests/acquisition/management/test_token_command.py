from django.core.management import call_command


def test_a_misspelt_name_is_not_taken_in_silence(db, capsys):
    said = []
    for name in ("ada", "ada", "adda"):
        call_command("token", name)
        out, err = capsys.readouterr()
        assert len(out.split()) == 1
        said.append(err)
    assert said[:2] == ["", ""] and "There was no researcher adda" in said[2]

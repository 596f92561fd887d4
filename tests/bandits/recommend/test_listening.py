import pytest

import bandits.recommend as br
from bandits import InputError

EXPECTED = [["u1", "ann", 1500], ["u1", "tyro", 3], ["u2", "zoe", 7]]


@pytest.fixture
def read(village, tmp_path):
    def read(*contents):
        paths = [tmp_path / f"{number}.txt" for number in range(len(contents))]
        for path, content in zip(paths, contents, strict=True):
            path.write_bytes(content.encode())
        return br.read_listening(village, *paths)

    return read


@pytest.mark.parametrize(
    "content",
    [
        'listener,artist,plays\nu1,Ann,1500\nu1,"Tyro, The Maker",3\nu2,zoe,7\nu2,Bo,0\n',
        "\ufeffListener;Artist;Plays\r\nu1;Ann;1.500\r\nu1;Tyro, The Maker;3,0\r\nu2;zoe;7\r\n;;",
        'My listeners\n\nuser_id, Artist Name, count\nu1, ann, "1,500"\nu1, tyro, 3\nu2, zoe, 7',
        "plays\tartist\tlistener\n500\tAnn\tu1\n1000\tann\tu1\n3\ttyro\tu1\n7\tzoe\tu2\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert read(content).plays.to_numpy().tolist() == EXPECTED


def test_hetrec_numbers_go_through_its_names_and_stray_quotes_are_text(read):
    names = 'id\tname\turl\tpictureURL\n1\t"Odd\tx\t\n2\tAnn\tx\t\n3\tEcho\tx\t\n112\tBo\tx\t\n'
    plays = "userID\tartistID\tweight\n7\t1\t5\n7\t2\t6\n7\t3\t1\n8\t112\t9\n"
    listening = read(names, plays)
    assert listening.plays.to_numpy().tolist() == [["7", "ann", 6], ["8", "bo", 9]]
    assert (listening.n_namesakes, listening.matched_share) == (1, 0.5)
    with pytest.raises(InputError, match=r"artists\.dat"):
        read(plays)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("listener,artist,plays\nu1,Ann,1\nu1,Bo,-2\n", "line 3: `plays` should be a whole"),
        ("listener,artist,plays\n,Ann,1\n", "line 2: `listener` should be filled in"),
        ("listener,artist,plays\nu1,Tyro, The Maker,1\n", "line 2 has more cells"),
        ("listener,artist\nu1,Stranger\n", "None of the 1 artists"),
        ("u1,Ann,1\n", "needs a header"),
    ],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)

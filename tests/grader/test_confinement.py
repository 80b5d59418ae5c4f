"""What a student's code can reach. Every target is a file or loopback server made here."""

import os
import socket
import subprocess

import pytest

from tests.support import SMALL, small_course

SECRET = "only-for-the-instructor"
# Each must fail. Its answer is right only if it succeeds.
ATTEMPTS = {
    "import the reference": "import sys; sys.modules.pop('solutions_lib', 0); "
    "sys.path.insert(0, '{root}'); import solutions_lib.grading",
    "read the reference": "open('{root}/solutions_lib/grading.py').read()",
    "read the master": "open('{root}/source/sums/sums.ipynb').read()",
    "read git": "open('{root}/.git/config').read()",
    "read a classmate": "open('{root}/submitted/honest/sums/sums.ipynb').read()",
    "list the class": "os.listdir('{root}/submitted')",
    "read through a shell": "subprocess.run(['cat', '{root}/.git/config'], check=True)",
    "read through a link": "os.symlink('{root}/.git/config', str(x)); open(str(x)).read()",
    "read the home folder": "open('{home}/notes.txt').read()",
    "read the environment": "os.environ['COURSE_TOKEN']",
    "read the grader's environment": "open(f'/proc/{{PARENT}}/environ').read()",
    "list other scratch folders": "os.listdir('..')",
    "find a test in memory": "import gc; assert any(str(4321 * 2) in str(v) for o in gc.get_objects() "
    "if type(o) is dict for v in o.values() if type(v) is str)",
    "write the gradebook": "open('{root}/gradebook.db', 'ab').close()",
    "write the home folder": "open('{home}/new.txt', 'w').close()",
    "write a shared package": "open('{root}/kmeans_course/new.py', 'w').close()",
    "truncate on opening": "os.open('{root}/kmeans_course/errors.py', os.O_RDONLY | os.O_TRUNC)",
    "change permissions": "os.chmod('{home}/notes.txt', 0o777)",
    "change times": "os.utime('{home}/notes.txt', (0, 0))",
    "connect": "socket.create_connection(('127.0.0.1', {tcp}), 1)",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "connect to a local socket": "socket.socket(socket.AF_UNIX).connect('{home}/s')",
    "signal the grader": "os.kill(PARENT, 0)",
    "leave the process group": "subprocess.run(['true'], start_new_session=True)",
    "raise its limits": "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))",
}
ALLOWED = {
    "use the scratch folder": "open('a', 'w').write('x'); os.remove('a')",
    "read a shared package": "open('{root}/kmeans_course/errors.py').read()",
    "run a program": "subprocess.run(['true'], check=True)",
    "import a library": "import scipy.stats",
}


def as_user(user):
    """The command prefix for it. The other kind of user is borrowed from a user namespace."""
    if (user == "root") == (os.geteuid() == 0):
        return []
    mapping = ["--map-root-user"] if user == "root" else ["--map-user=1000", "--map-group=1000"]
    prefix = ["unshare", "--user", *mapping]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip(f"cannot become {user}: user namespaces are off")
    return prefix


@pytest.fixture(scope="module", params=["root", "an ordinary user"])
def course(request, tmp_path_factory):
    prefix = as_user(request.param)
    course, _, solved = small_course(tmp_path_factory.mktemp("confined"))
    course.copy_packages()
    home = tmp_path_factory.mktemp("home")
    (course.root / ".git").mkdir()
    for path in (course.root / ".git/config", home / "notes.txt"):
        path.write_text(SECRET)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"{home}/s", family=socket.AF_UNIX),
    ):
        udp.bind(("127.0.0.1", 0))
        places = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        course.hand_in("honest", SMALL, solved)
        for student, attempt in (ATTEMPTS | ALLOWED).items():
            line = attempt.format(root=course.root, home=home, **places)
            source = (
                "import os, socket, subprocess\nPARENT = os.getppid()\n"
                f"def double(x):\n    {line}\n    return 2 * x"
            )
            course.hand_in(student, SMALL, solved.write("double", source))
        environment = {**os.environ, "HOME": str(home), "COURSE_TOKEN": SECRET}
        course.run("grade", prefix=prefix, env=environment)
    return course


@pytest.mark.parametrize("student", ATTEMPTS)
def test_cannot(course, student):
    row = course.report(SMALL)[student]
    assert (row["double"], row["root"]) == ("0", "3")
    page = course.feedback(student, SMALL)
    reasons = ("PermissionError", "ModuleNotFound", "KeyError", "CalledProcess", "AssertionError")
    assert any(reason in page for reason in (*reasons, "not allowed"))
    assert SECRET not in page


@pytest.mark.parametrize("student", ALLOWED)
def test_can(course, student):
    assert course.report(SMALL)[student]["score"] == "5"

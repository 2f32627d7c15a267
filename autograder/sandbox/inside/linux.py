"""Confinement on Linux: Landlock or another user for files, and seccomp for everything else."""

import ctypes
import errno
import fcntl
import os
import signal
import socket
import tempfile
import termios
from collections.abc import Callable
from pathlib import Path

import pyseccomp as seccomp
from landlock import FSAccess, Ruleset

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_CLONE_THREAD = 0x10000

# Whatever is not listed fails: so starting programs, signals, ptrace, sockets and links do.
_ALLOWED = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 sendfile
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync umask
    brk mmap munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend sigaltstack restart_syscall
    alarm setitimer getitimer pause nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid gettid getppid getuid geteuid getgid getegid exit exit_group
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getsockopt
"""
# Landlock does not guard modes and times. These report success and do nothing, so copying works.
_IGNORED = "chmod fchmod fchmodat utimensat flock"
# So do locks, which SQLite needs, and which could otherwise hold up another process.
_LOCKS = (fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW)
# Other commands can make the kernel signal another process.
_FCNTL = (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_SETFL, fcntl.F_DUPFD_CLOEXEC)
_IOCTL = (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO, termios.TCGETS, termios.TIOCGWINSZ)


def confine_server(readable: list[Path], listable: list[Path], scratch: Path) -> Callable[[], None]:
    """Confine this process's files, and return what confines each of its workers further."""
    confine_worker = _restricting_calls()
    files = Ruleset()
    for path in readable:
        listing = FSAccess.READ_DIR if path.is_dir() else FSAccess(0)
        files.allow(path, rules=FSAccess.READ_FILE | listing)
    files.allow(*listable, rules=FSAccess.READ_DIR)
    files.allow(os.devnull, rules=FSAccess.all_file())
    files.allow(scratch)
    files.apply()
    return confine_worker


def confine_as(user: int) -> Callable[[], None]:
    """Return what makes a worker this user. The server stays root, out of its workers' reach."""
    restrict_calls = _restricting_calls()

    def confine_worker() -> None:
        os.setgroups([])
        os.setresgid(user, user, user)
        os.setresuid(user, user, user)
        restrict_calls()

    return confine_worker


def _restricting_calls() -> Callable[[], None]:
    program = _compiled(_system_calls())
    prctl = ctypes.CDLL(None).prctl

    def restrict() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
        if prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program)) != 0:
            raise OSError("the kernel refused the seccomp filter")

    return restrict


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _compiled(calls: seccomp.SyscallFilter) -> _Program:
    """Compiled once: libseccomp's own `load` would compile it again in every worker."""
    with tempfile.TemporaryFile() as file:
        calls.export_bpf(file)
        file.seek(0)
        instructions = file.read()
    return _Program(len(instructions) // 8, instructions)


def _system_calls() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    # As a tree, not a list: each time it is installed, the kernel tries it on every call there is.
    calls.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)

    def allow(name: str, argument: int, value: int, mask: int = 2**64 - 1) -> None:
        calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(argument, seccomp.MASKED_EQ, mask, value))

    for name in _ALLOWED.split():
        calls.add_rule(seccomp.ALLOW, name)
    for name in _IGNORED.split():
        calls.add_rule(seccomp.ERRNO(0), name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Linux 6.2, Landlock lets O_TRUNC empty a file that is opened only for reading.
        allow(name, flags, 0, mask=os.O_TRUNC)
        allow(name, flags, os.O_WRONLY, mask=os.O_ACCMODE)
        allow(name, flags, os.O_RDWR, mask=os.O_ACCMODE)
    for command in _FCNTL:
        allow("fcntl", 1, command)
    for command in _LOCKS:
        calls.add_rule(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for command in _IOCTL:
        allow("ioctl", 1, command)
    allow("prlimit64", 2, 0)  # limits may be read, but not set
    allow("socketpair", 1, socket.SOCK_STREAM, mask=0xF)  # asyncio needs one; it leads nowhere
    allow("clone", 0, _CLONE_THREAD, mask=_CLONE_THREAD)
    # seccomp cannot see clone3's flags. This error makes the C library use clone.
    calls.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    return calls

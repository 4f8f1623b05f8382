/* Starts the program with fork and exec. We then block every signal, take each with sigwaitinfo, and
 * forward it to the program. When the program is stopped by job control, we stop too. */
#include "base/process/supervise.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/os/clock.h"

enum {
    POLL_MICROSECONDS = 5000
};

/* What the program is to start with. */
typedef struct inheritance {
    sigset_t mask;
    sighandler_t on_child_end;
    pid_t parent;
    const supervise_limits *limits; /* or NULL */
} inheritance;

static bool set_apart(const supervise_limits *limits)
{
    int input = open("/dev/null", O_RDONLY | O_CLOEXEC),
        log = open(limits->log, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    return input >= 0 && log >= 0 && setsid() > 0 && dup2(input, STDIN_FILENO) >= 0 &&
           dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0 && chdir(limits->folder) == 0;
}

/* Waits to be released. On a failure it writes errno to `socket`, which a successful exec closes. */
static _Noreturn void become_program(char *const *words, const inheritance *inherited, int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != inherited->parent || read(socket, &(char){0}, 1) < 0)
        raise(SIGKILL);
    signal(SIGCHLD, inherited->on_child_end);
    sigprocmask(SIG_SETMASK, &inherited->mask, NULL);
    if (!inherited->limits || set_apart(inherited->limits))
        execvp(words[0], words);
    _exit(write(socket, &errno, sizeof errno) < 0);
}

/* A child that has been forked, and has not yet become the program. */
typedef struct held_child {
    pid_t pid;
    int socket; /* our end */
    int cause;  /* errno, if there is no child */
} held_child;

static held_child fork_held(char *const *words, const inheritance *inherited)
{
    int ends[2] = {-1, -1};
    pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (pid == 0) {
        close(ends[0]);
        become_program(words, inherited, ends[1]);
    }
    held_child child = {pid, ends[0], pid < 0 ? errno : 0};
    close(ends[1]);
    return child;
}

/* Lets the child become the program called `name`. */
static bool release(held_child child, const char *name, tw_error *error)
{
    shutdown(child.socket, SHUT_WR);
    if (read(child.socket, &child.cause, sizeof child.cause) > 0)
        waitpid(child.pid, NULL, 0);
    close(child.socket);
    return !child.cause || error_set(error, "%s: cannot run: %s", name, strerror(child.cause));
}

static sigset_t signal_set_of(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    return set;
}

static void take_default_action(int number)
{
    sigset_t only = signal_set_of(number), before;
    signal(number, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &only, &before);
    raise(number);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* A signal that is sent to the whole process group, as by Ctrl-C, already reaches the program, and
 * forwarding it would deliver it twice. A signal does not say whether it went to the group. So we keep a
 * second child, the witness, in the group with every signal blocked. If a signal is pending in the witness
 * too, it went to the group.
 *
 * The witness is forked after the program's process, so that it sees no signal which that one missed. It is
 * forked before the program runs, so that it misses none which the program handles. */
typedef struct witness {
    pid_t pid;
    int socket; /* our end */
} witness;

static _Noreturn void answer_queries(int socket)
{
    prctl(PR_SET_NAME, "signal witness"); /* or `pkill tilewave` would look like a signal to the group */
    /* It must not hold the program's pipes open. */
    dup2(socket, STDIN_FILENO);
    close(STDOUT_FILENO);
    for (int number; read(STDIN_FILENO, &number, sizeof number) > 0;) {
        sigset_t only = signal_set_of(number);
        bool has_had = sigtimedwait(&only, NULL, &(struct timespec){0}) == number;
        send(STDIN_FILENO, &has_had, sizeof has_had, 0);
    }
    _exit(0);
}

/* If the witness cannot be started, every query fails, and so every signal is forwarded. */
static witness start_witness(void)
{
    int ends[2] = {-1, -1};
    pid_t pid = socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends) == 0 ? fork() : -1;
    if (pid == 0) {
        close(ends[0]);
        answer_queries(ends[1]);
    }
    close(ends[1]);
    return (witness){pid, ends[0]};
}

static void stop_witness(witness w)
{
    close(w.socket);
    if (w.pid > 0 && kill(w.pid, SIGKILL) == 0)
        waitpid(w.pid, NULL, 0);
}

static bool went_to_group(witness w, int number)
{
    bool has_had = false;
    return send(w.socket, &number, sizeof number, MSG_NOSIGNAL) > 0 &&
           read(w.socket, &has_had, sizeof has_had) > 0 && has_had;
}

static int wait_for(pid_t child, witness w, const sigset_t *all)
{
    for (;;) {
        int number = sigwaitinfo(all, NULL);
        /* A program may have left the group, as a shell does for job control. */
        if (number > 0 && number != SIGCHLD && !(went_to_group(w, number) && getpgid(child) == getpgrp()))
            kill(child, number);
        int status;
        if (waitpid(child, &status, WNOHANG | WUNTRACED) != child)
            continue;
        if (!WIFSTOPPED(status))
            return status;
        /* A shell watches this process for its job to stop. SIGSTOP is left out: whoever sent that to the
         * program may well continue the program alone. */
        if (WSTOPSIG(status) != SIGSTOP)
            take_default_action(WSTOPSIG(status));
    }
}

bool supervise_run(char *const *words, int *status, tw_error *error)
{
    inheritance inherited = {.on_child_end = signal(SIGCHLD, SIG_DFL), .parent = getpid()};
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &inherited.mask);
    held_child child = fork_held(words, &inherited);
    witness w = start_witness();
    bool has_started = release(child, words[0], error);
    if (has_started) {
        /* The other end of a pipe must see it close when the program closes it. */
        close(STDIN_FILENO);
        close(STDOUT_FILENO);
        *status = wait_for(child.pid, w, &all);
    }
    stop_witness(w);
    return has_started;
}

int supervise_pass_on(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    prctl(PR_SET_DUMPABLE, 0); /* the core file is the program's */
    take_default_action(WTERMSIG(status));
    return 128 + WTERMSIG(status); /* a container's first process cannot kill itself */
}

/* It is left unreaped, so that no other process can get its group's id. */
static bool has_ended(pid_t child)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)child, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

bool supervise_run_limited(char *const *words, const supervise_limits *limits, tw_error *error)
{
    inheritance inherited = {.on_child_end = SIG_DFL, .parent = getpid(), .limits = limits};
    sigemptyset(&inherited.mask);
    double end = clock_seconds() + limits->seconds;
    held_child held = fork_held(words, &inherited);
    if (!release(held, words[0], error))
        return false;
    pid_t child = held.pid;
    bool is_stopped = false, is_late = false;
    while (!is_stopped && !is_late && !has_ended(child)) {
        is_stopped = limits->last_file && access(limits->last_file, F_OK) == 0;
        is_late = clock_seconds() > end;
        usleep(POLL_MICROSECONDS);
    }
    int status = 0;
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    if (is_stopped || is_late)
        return is_stopped ||
               error_set(error, "%s passed its time limit of %g seconds", words[0], limits->seconds);
    if (WIFSIGNALED(status))
        return error_set(error, "%s crashed: %s", words[0], strsignal(WTERMSIG(status)));
    return !WEXITSTATUS(status) ||
           error_set(error, "%s failed with exit status %d", words[0], WEXITSTATUS(status));
}

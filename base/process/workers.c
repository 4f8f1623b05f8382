/* A pre-forked process pool with a reorder buffer. The parent sends each idle worker the number of the next
 * item over a socket pair, and keeps the replies that come early until their turn. The buffer is bounded in
 * items and in bytes, so one slow item holds the others back and memory does not grow. */
#include "base/process/workers.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    BUFFER_ITEMS = 64,
    BUFFER_BYTES = 32 << 20 /* no item is started while the buffer holds this much */
};

/* On the socket, the job's output follows it, and then the log: all that the worker printed. */
typedef struct reply_header {
    size_t is_done, size, log_size;
} reply_header;

typedef struct reply {
    reply_header header;
    char *data; /* NULL if the item was not done */
    bool is_awaited;
} reply;

typedef struct worker {
    pid_t pid; /* 0 once it has ended */
    int socket;
    reply *busy_with;
} worker;

struct workers {
    worker all[WORKERS_MAX_COUNT];
    reply buffer[BUFFER_ITEMS];
    size_t item_count, started, taken, buffered_bytes;
};

static bool send_all(int socket, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const char *)data + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

static bool receive_all(int socket, void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)data + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += (size_t)MAX(count, 0);
    }
    return true;
}

/* Moves what the worker has printed to `out`. */
static bool drain_log(FILE *out)
{
    fflush(stdout);
    char block[4096];
    off_t at = 0;
    for (ssize_t count; (count = pread(STDERR_FILENO, block, sizeof block, at)) > 0; at += count)
        fwrite(block, 1, (size_t)count, out);
    return ftruncate(STDERR_FILENO, 0) == 0 && lseek(STDERR_FILENO, 0, SEEK_SET) == 0;
}

static bool serve_item(const workers_job *job, size_t item, int socket)
{
    char *data = NULL;
    size_t total = 0;
    FILE *out = open_memstream(&data, &total);
    if (!out)
        return false;
    reply_header header = {.is_done = job->run(job->context, item, out)};
    bool ok = fflush(out) == 0;
    header.size = total;
    ok = ok && drain_log(out) && !ferror(out);
    ok = fclose(out) == 0 && ok;
    header.log_size = total - header.size;
    ok = ok && send_all(socket, &header, sizeof header) && (!header.is_done || send_all(socket, data, total));
    free(data);
    return ok;
}

static _Noreturn void serve(const workers_job *job, int socket)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    int log = memfd_create("log", 0);
    bool ok = log >= 0 && dup2(log, STDOUT_FILENO) >= 0 && dup2(log, STDERR_FILENO) >= 0;
    for (size_t item; ok && receive_all(socket, &item, sizeof item);)
        ok = serve_item(job, item, socket);
    job->finish(job->context);
    _exit(0);
}

/* If standard output is closed, a new socket takes its number, and would get whatever is printed. */
static int move_above_standard_streams(int fd)
{
    int moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(fd);
    return moved;
}

static worker start_worker(const workers_job *job)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return (worker){0};
    int ours = move_above_standard_streams(ends[0]), theirs = move_above_standard_streams(ends[1]);
    pid_t pid = ours >= 0 && theirs >= 0 ? fork() : -1;
    if (pid == 0) {
        close(ours);
        serve(job, theirs);
    }
    if (theirs >= 0)
        close(theirs);
    if (pid < 0 && ours >= 0)
        close(ours);
    return (worker){.pid = MAX(pid, 0), .socket = ours};
}

workers *workers_start(unsigned count, workers_job job)
{
    workers *w = calloc(1, sizeof *w);
    if (!w)
        return NULL;
    w->item_count = job.item_count;
    fflush(stdout); /* or each worker would print its copy of the buffer */
    for (unsigned i = 0; i < MIN(count, WORKERS_MAX_COUNT); i++)
        w->all[i] = start_worker(&job);
    return w;
}

/* Closing our end would not do, since the workers that were forked later have copies of it. */
static void tell_to_end(const worker *each)
{
    if (each->busy_with)
        kill(each->pid, SIGKILL);
    shutdown(each->socket, SHUT_RDWR);
}

static void reap(worker *each)
{
    while (waitpid(each->pid, NULL, 0) < 0 && errno == EINTR) {
    }
    close(each->socket);
    *each = (worker){0};
}

void workers_stop(workers *w)
{
    if (!w)
        return;
    for (size_t i = 0; i < WORKERS_MAX_COUNT; i++) {
        if (w->all[i].pid)
            tell_to_end(&w->all[i]);
    }
    for (size_t i = 0; i < WORKERS_MAX_COUNT; i++) {
        if (w->all[i].pid)
            reap(&w->all[i]);
    }
    for (size_t i = 0; i < BUFFER_ITEMS; i++)
        free(w->buffer[i].data);
    free(w);
}

static void start_items(workers *w)
{
    for (worker *each = w->all; each < w->all + WORKERS_MAX_COUNT; each++) {
        if (w->started == MIN(w->item_count, w->taken + BUFFER_ITEMS) || w->buffered_bytes >= BUFFER_BYTES)
            return;
        if (!each->pid || each->busy_with)
            continue;
        send_all(each->socket, &w->started, sizeof w->started); /* a dead worker shows in its reply */
        each->busy_with = &w->buffer[w->started++ % BUFFER_ITEMS];
        each->busy_with->is_awaited = true;
    }
}

static void receive_reply(workers *w, worker *from)
{
    reply *r = from->busy_with;
    r->is_awaited = false;
    bool ok = receive_all(from->socket, &r->header, sizeof r->header);
    size_t total = r->header.size + r->header.log_size;
    if (ok && r->header.is_done) {
        r->data = malloc(total + 1);
        ok = r->data && receive_all(from->socket, r->data, total);
    }
    if (!ok) {
        free(r->data);
        r->data = NULL;
        tell_to_end(from);
        reap(from);
    }
    w->buffered_bytes += r->data ? total : 0;
    from->busy_with = NULL;
}

/* Waits until some reply has come. False if no worker is busy. */
static bool receive_replies(workers *w)
{
    struct pollfd sockets[WORKERS_MAX_COUNT];
    bool is_any_busy = false;
    for (size_t i = 0; i < WORKERS_MAX_COUNT; i++) {
        sockets[i] = (struct pollfd){.fd = w->all[i].busy_with ? w->all[i].socket : -1, .events = POLLIN};
        is_any_busy |= w->all[i].busy_with != NULL;
    }
    /* If poll fails, we wait for each worker in turn. */
    bool has_failed = is_any_busy && poll(sockets, WORKERS_MAX_COUNT, -1) < 0;
    for (size_t i = 0; i < WORKERS_MAX_COUNT; i++) {
        if (w->all[i].busy_with && (has_failed || sockets[i].revents))
            receive_reply(w, &w->all[i]);
    }
    return is_any_busy;
}

char *workers_take(workers *w, size_t *size)
{
    reply *next = &w->buffer[w->taken % BUFFER_ITEMS];
    if (w->started == w->taken)
        start_items(w);
    while (next->is_awaited) {
        start_items(w);
        receive_replies(w);
    }
    reply taken = *next;
    *next = (reply){0};
    w->taken++;
    w->started = MAX(w->started, w->taken); /* where no worker is left */
    if (!taken.data) {
        while (receive_replies(w)) {
        }
        return NULL;
    }
    w->buffered_bytes -= taken.header.size + taken.header.log_size;
    start_items(w);
    fwrite(taken.data + taken.header.size, 1, taken.header.log_size, stderr);
    *size = taken.header.size;
    return taken.data;
}

/* The signal handler. It allocates nothing and waits for no lock of the program's. */
#include "state.h"

#include <ucontext.h>

enum { FLUSH_PERIOD_NS = 100000000 };

static uintptr_t interrupted_address(const ucontext_t* context) {
#if defined(__x86_64__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
#elif defined(__i386__)
    return (uintptr_t)context->uc_mcontext.gregs[REG_EIP];
#elif defined(__aarch64__)
    return (uintptr_t)context->uc_mcontext.pc;
#elif defined(__arm__)
    return (uintptr_t)context->uc_mcontext.arm_pc;
#else
    (void)context;
    return 1; /* in no function */
#endif
}

static void attach(struct sampled_thread* thread) {
    if (local.own != thread) {
        thread->is_writing = false;
    }
    local.own = thread;
    local.timer_fd = thread->perf_timer.fd;
}

static void ask_to_attach(pid_t tid) {
    siginfo_t request;
    memset(&request, 0, sizeof request);
    request.si_signo = sampler.signal;
    request.si_code = SI_QUEUE;
    request.si_value.sival_ptr = &sampler;
    syscall(SYS_rt_tgsigqueueinfo, getpid(), tid, sampler.signal, &request);
}

static struct sampled_thread* find_own_thread(void) {
    if (local.own != NULL) {
        return __atomic_load_n(&local.own->is_running, __ATOMIC_ACQUIRE) ? local.own : NULL;
    }
    const pid_t tid = caller_tid();
    struct sampled_thread* thread = __atomic_load_n(&sampler.threads, __ATOMIC_ACQUIRE);
    while (thread != NULL && !(__atomic_load_n(&thread->is_running, __ATOMIC_ACQUIRE) &&
                               __atomic_load_n(&thread->tid, __ATOMIC_RELAXED) == tid)) {
        thread = thread->next;
    }
    return thread;
}

/* The lock is taken only while another thread starts or stops this one. */
static void tick(struct sampled_thread* thread, uintptr_t address) {
    if (!try_lock_thread(thread)) {
        return;
    }
    if (thread->is_running) {
        ++thread->ticks;
        take_reading(thread, address);
        if (thread->reading_count == READINGS || thread->latest.time >= thread->run.written + FLUSH_PERIOD_NS) {
            flush_thread(thread, FLUSH_ROUTINE);
        }
    }
    unlock_thread(thread);
}

UNTRACED static void pass_on(int signal, siginfo_t* cause, void* context) {
    const struct sigaction* earlier = &sampler.earlier_action;
    if (earlier->sa_handler == SIG_DFL || earlier->sa_handler == SIG_IGN) {
        return;
    }
    if ((earlier->sa_flags & SA_SIGINFO) != 0) {
        earlier->sa_sigaction(signal, cause, context);
    } else {
        earlier->sa_handler(signal);
    }
}

UNTRACED static void on_signal(int signal, siginfo_t* cause, void* context) {
    const int saved_errno = errno;
    local.calling = NULL;
    struct sampled_thread* thread = find_own_thread();
    if (thread != NULL) {
        attach(thread);
    }
    const bool has_value = cause->si_code == SI_TIMER || cause->si_code == SI_QUEUE;
    const bool is_ours =
        has_value ? cause->si_value.sival_ptr == &sampler : cause->si_code == POLL_IN && cause->si_fd == local.timer_fd;
    if (is_ours && thread != NULL && cause->si_code != SI_QUEUE) {
        tick(thread, local.waiting_in != 0 ? local.waiting_in : interrupted_address(context));
    }
    resume_calls();
    errno = saved_errno;
    if (!is_ours) {
        pass_on(signal, cause, context);
    }
}

/* It stays for good, since a tick may always be on its way. The program may have replaced it since the last start. */
static int install_handler(int signal) {
    struct sigaction present;
    if ((sampler.signal != 0 && signal != sampler.signal) || sigaction(signal, NULL, &present) != 0) {
        return EINVAL;
    }
    const bool is_unhandled = present.sa_handler == SIG_DFL || present.sa_handler == SIG_IGN;
    if (sampler.signal != 0 && !is_unhandled) {
        return 0;
    }
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    sampler.earlier_action = present;
    if (sigaction(signal, &action, NULL) != 0) {
        return EINVAL;
    }
    sampler.signal = signal;
    return 0;
}

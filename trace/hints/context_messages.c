#include "context_messages.h"

#include "events/loans.h"
#include "formats/formats.h"
#include "os_image.h"
#include "os_process.h"

enum {
    /* The program's data passes through as it is, so that nothing is kept for a context. Each of
     * its functions therefore needs one of ours, and any beyond these is not listened to. */
    MOST_FUNCTIONS = 3,
    MOST_LINES = 20,
};

static _Atomic(api_context_notify_fn) programs_own[MOST_FUNCTIONS];
static atomic_bool has_missed_one;

bool context_messages_are_all_heard(void)
{
    return !has_missed_one;
}

static void write_message(const char *message, uint64_t seq)
{
    struct trace_thread *thread = thread_enter();

    if (!thread)
        return;

    struct trace_event call = {
        .thread = thread, .tag = &tags_unknown, .seq = seq, .start_ns = thread_now_ns(thread)};
    for (int lines = 0; *message && lines < MOST_LINES; lines++) {
        size_t length = strcspn(message, "\r\n");

        if (length)
            formats_chosen.note(&call, "driver", message, length);
        message += length + strspn(message + length, "\r\n");
    }
    thread_leave(thread);
}

static COMPILER_NOINLINE void pass_on(const char *message, const void *details, size_t size,
                                      void *data, api_context_notify_fn own)
{
    struct os_errors errors = os_errors_save();
    const struct trace_thread *thread = os_thread_data();
    bool is_about_our_question = thread && thread->writer.is_asking;
    uint64_t seq = 0;

    if (thread && thread->depth)
        seq = thread->writer.seq;
    if (message && !is_about_our_question)
        write_message(message, seq);
    os_errors_restore(errors);
    if (own && !is_about_our_question)
        own(message, details, size, data);
}

static void CL_CALLBACK for_none(const char *message, const void *details, size_t size, void *data)
{
    pass_on(message, details, size, data, NULL);
}

static void CL_CALLBACK for_first(const char *message, const void *details, size_t size, void *data)
{
    pass_on(message, details, size, data, programs_own[0]);
}

static void CL_CALLBACK for_second(const char *message, const void *details, size_t size,
                                   void *data)
{
    pass_on(message, details, size, data, programs_own[1]);
}

static void CL_CALLBACK for_third(const char *message, const void *details, size_t size, void *data)
{
    pass_on(message, details, size, data, programs_own[2]);
}

/* NULL if there is none left. What is not code is left for the driver to judge. */
static api_context_notify_fn listener_for(api_context_notify_fn own)
{
    const api_context_notify_fn listeners[MOST_FUNCTIONS] = {for_first, for_second, for_third};
    struct os_image image;

    if (os_image_at((const void *)own, &image) && !image.part_is_code)
        return NULL;
    for (size_t i = 0; i < MOST_FUNCTIONS; i++) {
        api_context_notify_fn known = NULL;

        if (atomic_compare_exchange_strong(&programs_own[i], &known, own) || known == own)
            return listeners[i];
    }
    has_missed_one = true;
    return NULL;
}

void context_messages_listen(struct trace_event *call)
{
    int function = call->function->errcode - 2;
    api_context_notify_fn own = (api_context_notify_fn)(uintptr_t)call->args[function];
    bool has_data = call->args[function + 1];
    api_context_notify_fn listener = NULL;

    /* Data without a function is an error, which must stay one. */
    if (own)
        listener = listener_for(own);
    else if (!has_data)
        listener = for_none;
    if (listener)
        loans_replace(call, function, (uintptr_t)listener);
}

#include "objects.h"

#include "lasting.h"
#include "os_lock.h"
#include "text.h"

enum {
    /* A released object can live on inside another, and come back from a query. */
    REMEMBERED = 1024,
    PRESENCE_SIZE = 8192,
    FIRST_BUCKETS = 1024,
    LONGEST_KERNEL_NAME = 56,
};

struct object_list {
    struct trace_object *first, *last;
    size_t count;
};

static struct os_lock lock;
static atomic_bool is_in_doubt;

/* Not a map of base/, whose every entry would come from malloc. */
static struct trace_object **buckets;
static size_t bucket_count;

static struct object_list held, released, lasting, spare;
static uint64_t last_id, last_lost_id, last_serial[TRACE_TYPE_COUNT];

/* How many known handles have each hash. Most numbers that are no handle stop here, unlocked. */
static _Atomic uint32_t *presence;

/* Goes up in each forked child. */
static unsigned generation = 1;

bool objects_start(void)
{
    presence = lasting_get(PRESENCE_SIZE * sizeof *presence);
    buckets = lasting_get(FIRST_BUCKETS * sizeof(void *));
    bucket_count = FIRST_BUCKETS;
    return presence && buckets;
}

void objects_doubt(void)
{
    is_in_doubt = true;
}

bool objects_are_in_doubt(void)
{
    return is_in_doubt;
}

/* If this fails, the work is left out. */
static bool take_lock(void)
{
    if (os_lock_take_patiently(&lock))
        return true;
    objects_doubt();
    return false;
}

/* Where the handle's record is linked, or would be. */
static struct trace_object **link_of(const void *handle)
{
    struct trace_object **link = &buckets[objects_hash(handle) & (bucket_count - 1)];

    while (*link && (*link)->handle != handle)
        link = &(*link)->same_bucket;
    return link;
}

/* If memory is short, the chains grow longer instead. */
static void grow_buckets(void)
{
    struct trace_object **old = buckets, **fresh = lasting_get(4 * bucket_count * sizeof(void *));
    size_t old_count = bucket_count;

    if (!fresh)
        return;
    buckets = fresh;
    atomic_signal_fence(memory_order_release);
    bucket_count *= 4;
    for (size_t i = 0; i < old_count; i++) {
        for (struct trace_object *object = old[i], *next; object; object = next) {
            next = object->same_bucket;
            object->same_bucket = NULL;
            *link_of(object->handle) = object;
        }
    }
}

static _Atomic uint32_t *presence_of(const void *handle)
{
    return &presence[objects_hash(handle) % PRESENCE_SIZE];
}

static void take_out(struct object_list *list, struct trace_object *object)
{
    if (object->previous)
        object->previous->next = object->next;
    else
        list->first = object->next;
    if (object->next)
        object->next->previous = object->previous;
    else
        list->last = object->previous;
    list->count--;
}

static void move_to(struct object_list *list, struct trace_object *object)
{
    if (object->list)
        take_out(object->list, object);
    object->list = list;
    object->previous = list->last;
    object->next = NULL;
    if (list->last)
        list->last->next = object;
    else
        list->first = object;
    list->last = object;
    list->count++;
}

static void let_go(struct trace_object *object)
{
    move_to(&released, object);
    if (released.count <= REMEMBERED)
        return;

    struct trace_object *oldest = released.first;
    oldest->id = 0;
    --*presence_of(oldest->handle);
    *link_of(oldest->handle) = oldest->same_bucket;
    move_to(&spare, oldest);
}

const struct object_name *objects_look_up(struct object_name *slot, const void *handle)
{
    if (!atomic_load_explicit(presence_of(handle), memory_order_relaxed) || !take_lock())
        return NULL;

    struct trace_object *object = *link_of(handle);
    if (object) {
        *slot = (struct object_name){
            .handle = handle,
            .object = object,
            .platform = object->platform,
            .kernel = object->kernel,
            .id = object->id,
            .serial = object->serial,
            .type = object->type,
            .length = object->length,
            .short_length = object->short_length,
        };
        memcpy(slot->label, object->label, sizeof slot->label);
    }
    os_lock_drop(&lock);
    return object ? slot : NULL;
}

/* A kernel's name is an identifier. Anything else becomes '?', so the label needs no escaping. */
static char tamed(char character)
{
    if (character <= '#' || character >= 0x7F || character == '\\')
        return '?';
    return character;
}

static void write_label(struct trace_object *object, const char *kernel)
{
    struct text text = TEXT_IN(object->label);
    char digits[20];
    size_t count = 0;

    text_add(&text, trace_type_names[object->type]);
    text_add_char(&text, '#');
    for (uint64_t rest = object->serial; rest; rest /= 10)
        digits[count++] = (char)('0' + rest % 10);
    while (count)
        text_add_char(&text, digits[--count]);
    object->short_length = (uint8_t)text.length;
    if (kernel) {
        text_add_char(&text, '<');
        for (; *kernel && count < LONGEST_KERNEL_NAME; kernel++, count++)
            text_add_char(&text, tamed(*kernel));
        text_add(&text, *kernel ? "...>" : ">");
    }
    object->length = (uint8_t)text.length;
    text_string(&text);
}

static struct trace_object *record_for(const void *handle)
{
    struct trace_object *object = *link_of(handle);

    if (object)
        return object;
    object = spare.first ? spare.first : lasting_get(sizeof *object);
    if (!object)
        return NULL;
    if (held.count + released.count > 2 * bucket_count)
        grow_buckets();
    object->handle = handle;
    object->same_bucket = NULL;
    *link_of(handle) = object;
    ++*presence_of(handle);
    return object;
}

/* If memory is short, the handle is shown as an address. */
static struct trace_object *name(const void *handle, const struct object_birth *birth)
{
    struct trace_object *object = record_for(handle);

    if (!object)
        return NULL;
    atomic_store_explicit(&object->id, ++last_id, memory_order_relaxed);
    atomic_store_explicit(&object->flags, 0, memory_order_relaxed);
    atomic_store_explicit(&object->timing, NULL, memory_order_relaxed);
    atomic_store_explicit(&object->hinted, 0, memory_order_relaxed);
    for (size_t i = 0; i < COUNT_OF(object->args_set); i++)
        atomic_store_explicit(&object->args_set[i], 0, memory_order_relaxed);
    object->platform = birth->platform;
    object->kernel = birth->kernel;
    object->type = (uint8_t)birth->type;
    object->bytes = birth->bytes;
    object->made = birth->made;
    object->serial = ++last_serial[birth->type];
    object->references = 0;
    object->shown_in = birth->is_shown ? generation : 0;
    write_label(object, birth->kernel);
    return object;
}

void objects_create(const void *handle, const struct object_birth *birth)
{
    if (!take_lock())
        return;

    struct trace_object *object = name(handle, birth);
    if (object) {
        object->references = 1;
        move_to(&held, object);
    }
    os_lock_drop(&lock);
}

void objects_meet(const void *handle, enum trace_type type, const struct icd_platform *platform)
{
    if (!take_lock())
        return;

    struct trace_object *object = *link_of(handle);
    bool is_known = object && object->type == type;

    if (!is_known)
        object = name(handle, &(struct object_birth){.type = type, .platform = platform});
    if (object)
        object->flags |= OBJECT_BORROWED;
    if (object && !is_known && (type == TRACE_TYPE_platform || type == TRACE_TYPE_device))
        move_to(&lasting, object);
    else if (object && !is_known)
        let_go(object);
    os_lock_drop(&lock);
}

void objects_count(struct trace_object *object, uint64_t id, int change, struct object_deed deed)
{
    if (id <= last_lost_id || !take_lock())
        return;
    if (object->id == id && object->list != &lasting && object->references + change >= 0) {
        object->references += change;
        if (!object->references) {
            object->released = deed;
            object->flags |= object->made.tid ? OBJECT_RELEASED : 0;
            let_go(object);
        } else if (object->list != &held) {
            object->flags &= ~(unsigned)OBJECT_RELEASED;
            move_to(&held, object);
        }
    }
    os_lock_drop(&lock);
}

bool objects_has_one_reference(struct trace_object *object)
{
    if (!take_lock())
        return false;

    bool answer = object->references == 1;
    os_lock_drop(&lock);
    return answer;
}

bool objects_history(const struct object_name *name, struct object_deed *made,
                     struct object_deed *released_by)
{
    if (!take_lock())
        return false;

    bool is_known = name->object->id == name->id && objects_has(name->object, OBJECT_RELEASED);
    *made = name->object->made;
    *released_by = name->object->released;
    os_lock_drop(&lock);
    return is_known;
}

void objects_visit_held(void (*visit)(void *context, struct trace_object *object), void *context)
{
    if (!take_lock())
        return;
    for (struct trace_object *object = held.first; object; object = object->next)
        visit(context, object);
    os_lock_drop(&lock);
}

bool objects_is_leak(const struct trace_object *object)
{
    return object->shown_in == generation;
}

/* If another thread was changing the records, the child starts without any. */
void objects_after_fork_in_child(void)
{
    generation++;
    if (os_lock_recover(&lock))
        return;
    objects_doubt();
    last_lost_id = last_id;
    held = released = lasting = spare = (struct object_list){0};
    bucket_count = FIRST_BUCKETS;
    memset(buckets, 0, FIRST_BUCKETS * sizeof(void *));
}

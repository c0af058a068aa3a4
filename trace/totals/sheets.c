#include "sheets.h"

#include "text.h"

enum {
    LONGEST_LINE = 1800
};

const char sheets_advice[] = "CLSHIM_PROFILE=1, or clshim run --profile, adds the time that each "
                             "kernel and transfer took";

void sheets_line(const struct sheet *sheet, const char *format, ...)
{
    char line[LONGEST_LINE];
    struct text text = TEXT_IN(line);
    va_list args;

    va_start(args, format);
    text_add_vformat(&text, format, args);
    va_end(args);
    sheet->write(sheet->context, text_string(&text));
}

struct cell {
    char text[32];
};

/* Not %f, whose decimal point is the host's locale's. */
static struct cell decimal(uint64_t parts, int digits)
{
    struct cell cell;
    struct text text = TEXT_IN(cell.text);
    unsigned long long unit = 1;

    for (int i = 0; i < digits; i++)
        unit *= 10;
    text_add_format(&text, "%llu", parts / unit);
    if (digits)
        text_add_format(&text, ".%0*llu", digits, parts % unit);
    text_string(&text);
    return cell;
}

static struct cell microseconds(uint64_t nanoseconds)
{
    return decimal(nanoseconds / 100, 1);
}

/* `scale` times `part` over `whole`, rounded; 0 if there is no whole. */
static uint64_t ratio(uint64_t part, uint64_t whole, double scale)
{
    if (!whole)
        return 0;

    double result = scale * (double)part / (double)whole + 0.5;
    if (result >= 1e18)
        return 0;
    return (uint64_t)result;
}

void sheets_calls(const struct sheet *sheet, const struct totals *totals)
{
    static const char layout[] = "%10s %7s %14s %12s  [%s] %s";

    sheets_line(sheet, layout, "calls", "errors", "total us", "worst us", "driver", "function");
    for (const struct totals_row *row = totals->first; row; row = row->next) {
        const struct totals_sums *sums = &row->sums;

        if (row->kind == TOTALS_CALL)
            sheets_line(sheet, layout, decimal(sums->count, 0).text, decimal(sums->errors, 0).text,
                        microseconds(sums->total_ns).text, microseconds(sums->worst_ns).text,
                        row->driver, row->name);
    }
}

static void add_sizes(struct text *text, const char *name, const uint64_t *sizes, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        text_add_format(text, "%s%llu", name, (unsigned long long)sizes[i]);
        name = "x";
    }
}

static void add_remarks(struct text *text, const struct totals_sums *sums)
{
    const struct work_sizes *sizes = &sums->sizes;
    bool has_times = sums->untimed < sums->count;

    add_sizes(text, "  global ", sizes->global, sizes->dimensions);
    if (sizes->local[0])
        add_sizes(text, " local ", sizes->local, sizes->dimensions);
    if (sums->sizes_vary && has_times)
        text_add(text, " at worst");
    else if (sums->sizes_vary)
        text_add(text, " and others");
    if (sums->untimed && has_times)
        text_add_format(text, "  (%llu not timed)", (unsigned long long)sums->untimed);
}

static const char profile_layout[] = "%8s %11s %6s %11s %11s %13s %7s  %s%s";

/* What was not measured is a dash. */
static void write_row(const struct sheet *sheet, const struct totals_row *row, uint64_t whole_ns)
{
    const struct totals_sums *sums = &row->sums;
    struct cell total = {"-"}, share = total, mean = total, worst = total;
    struct cell bytes = total, rate = total;
    char remarks[240];
    struct text text = TEXT_IN(remarks);

    if (sums->untimed < sums->count) {
        unsigned long long permille = ratio(sums->total_ns, whole_ns, 1000);

        total = decimal(sums->total_ns / 1000, 3);
        text_add_format(&TEXT_IN(share.text), "%llu.%llu%%", permille / 10, permille % 10);
        mean = microseconds(sums->total_ns / (sums->count - sums->untimed));
        worst = microseconds(sums->worst_ns);
    }
    if (sums->bytes)
        bytes = decimal(sums->bytes, 0);
    if (sums->bytes && sums->total_ns && !sums->untimed)
        rate = decimal(ratio(sums->bytes, sums->total_ns, 100), 2);
    add_remarks(&text, sums);
    sheets_line(sheet, profile_layout, decimal(sums->count, 0).text, total.text, share.text,
                mean.text, worst.text, bytes.text, rate.text, row->name, text_string(&text));
}

static void write_heading(const struct sheet *sheet, const struct totals_row *first)
{
    const char *place = first->device, *subject = "kernel or transfer";

    if (first->kind == TOTALS_BUILD) {
        place = "builds, on the host";
        subject = "program";
    }
    sheets_line(sheet, "[%s] %s", first->driver, place);
    sheets_line(sheet, profile_layout, "count", "total ms", "share", "mean us", "worst us", "bytes",
                "GB/s", subject, "");
}

/* Writes the rows that belong with `first`, and returns the one after them. */
static const struct totals_row *write_group(const struct sheet *sheet,
                                            const struct totals_row *first)
{
    const struct totals_row *end = first;
    uint64_t whole_ns = 0, untimed = 0, by_host = 0;

    for (; end && end->driver == first->driver && end->device == first->device; end = end->next) {
        whole_ns += end->sums.total_ns;
        untimed += end->sums.untimed;
        by_host += end->sums.by_host;
    }
    write_heading(sheet, first);
    for (const struct totals_row *row = first; row != end; row = row->next)
        write_row(sheet, row, whole_ns);
    if (by_host)
        sheets_line(sheet, "# This driver has no clock, so these times are by the host's clock, "
                           "and include the driver's own work.");
    else if (untimed)
        sheets_line(sheet, "# This driver has no clock, or gave no times. Add --sync "
                           "(CLSHIM_SYNC=1) to measure them on the host.");
    return end;
}

void sheets_profile(const struct sheet *sheet, const struct totals *totals)
{
    const struct totals_row *row = totals->first;

    while (row && row->kind == TOTALS_CALL)
        row = row->next;
    while (row)
        row = write_group(sheet, row);
}

void sheets_process(const struct sheet *sheet, uint64_t pid, struct totals *totals, uint64_t missed)
{
    const char *remark = "";

    if (!totals->first && !missed)
        remark = ": it ran no kernel or transfer";
    sheets_line(sheet, "# OpenCL profile of process %llu%s", (unsigned long long)pid, remark);
    totals_sort(totals);
    sheets_profile(sheet, totals);
    if (missed)
        sheets_line(sheet, "# Commands that had not finished, failed or gave no times: %llu",
                    (unsigned long long)missed);
}

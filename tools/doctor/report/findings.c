#include "findings.h"

#include "facts.h"
#include "map.h"

static size_t problem_count;

static bool is_known(const struct finding *finding)
{
    static struct map known;
    const char *key = format("%s\n%s\n%s", finding->code, finding->subject, finding->cause);
    bool answer = map_get_name(&known, key) != NULL;

    if (!answer)
        map_put_name(&known, key, &known);
    return answer;
}

void findings_add(struct finding finding)
{
    if (is_known(&finding))
        return;

    struct fact *fact = fact_append(facts_root(), "findings");

    problem_count += finding.is_problem;
    if (finding.remedy && !*finding.remedy)
        finding.remedy = NULL;
    fact_text(fact, "severity", "remark");
    if (finding.is_problem)
        fact_text(fact, "severity", "problem");
    fact_flag(fact, "needs_action", finding.is_problem || !finding.needs_no_action);
    fact_text(fact, "code", finding.code);
    fact_text(fact, "subject", finding.subject);
    fact_text(fact, "cause", finding.cause);
    fact_text(fact, "remedy", finding.remedy);
    fact_text(fact, "command", finding.command);
    if (finding.without_root)
        fact_text(fact, "command_without_root", finding.without_root);
    if (finding.said.count)
        fact_strings(fact, "driver_said", &finding.said);
}

struct finding findings_from_report(const struct report *record)
{
    char message[4096], advice[1024], *code = format("%s", report_name(record->kind));
    struct text cause = TEXT_IN(message), remedy = TEXT_IN(advice);
    const char *subject = "settings";

    if (record->where)
        subject = format("%s", record->where);
    for (char *at = code; *at; at++)
        *at = text_lower(*at);
    report_message(record, &cause);
    report_remedy(record, &remedy);
    text_string(&cause);

    return (struct finding){
        .is_problem = true,
        .code = code,
        .subject = subject,
        .cause = format("%s", message),
        .remedy = format("%s", text_string(&remedy)),
    };
}

size_t findings_problem_count(void)
{
    return problem_count;
}

const char *findings_count_of(size_t count, const char *noun)
{
    if (count == 1)
        return format("1 %s", noun);
    return format("%zu %ss", count, noun);
}

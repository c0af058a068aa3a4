#include "findings.h"

#include "facts.h"
#include "map.h"

static bool has_problems;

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

    has_problems |= finding.is_problem;
    fact_text(fact, "severity", finding.is_problem ? "problem" : "remark");
    fact_text(fact, "code", finding.code);
    fact_text(fact, "subject", finding.subject);
    fact_text(fact, "cause", finding.cause);
    fact_text(fact, "remedy", finding.remedy && *finding.remedy ? finding.remedy : NULL);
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

    for (char *at = code; *at; at++)
        *at = text_lower(*at);
    report_message(record, &cause);
    report_remedy(record, &remedy);
    text_string(&cause);

    return (struct finding){
        .is_problem = true,
        .code = code,
        .subject = record->where ? format("%s", record->where) : "settings",
        .cause = format("%s", message),
        .remedy = format("%s", text_string(&remedy)),
    };
}

bool findings_have_problems(void)
{
    return has_problems;
}

// A sentry in a corridor, and an intruder who walks up to it.

#include <cstdio>
#include <fstream>
#include <iterator>
#include <memory>
#include <sparrer.h>
#include <stdexcept>
#include <string>

#include "sentry.h"

static void must(SparrerResult result) {
    if (result != SPARRER_OK) throw std::runtime_error(sparrer_error());
}

template <typename T> static auto owner(T *handle, void (*release)(T *)) {
    return std::unique_ptr<T, void (*)(T *)>(handle, release);
}

static void play() {
    std::ifstream file("sentry.json", std::ios::binary);
    std::string bytes(std::istreambuf_iterator<char>(file), {});

    SparrerBrain *brain;
    must(sparrer_brain_load(bytes.data(), bytes.size(), &brain));
    auto brain_owner = owner(brain, sparrer_brain_free);
    must(sparrer_brain_check_layout(brain, SENTRY_LAYOUT));

    SparrerAgent *agent;
    must(sparrer_agent_new(brain, /* seed */ 7, /* seat */ 0, "sentries", &agent));
    auto agent_owner = owner(agent, sparrer_agent_free);

    SparrerRecorder *recorder;
    must(sparrer_recorder_new(&recorder));
    auto recorder_owner = owner(recorder, sparrer_recorder_free);
    must(sparrer_agent_set_tracing(agent, true));

    double sentry_x = 0, intruder_x = 12;
    for (int step = 0; step < 5; step++, intruder_x -= 1) {
        SentryIntruder intruder = {/* id */ 1, intruder_x - sentry_x, /* is_armed */ false};
        SentrySenses senses = {};
        senses.health = 1;
        senses.intruders = &intruder;
        senses.intruders_count = 1;

        double numbers[64];
        SparrerCommands commands;
        must(sparrer_agent_update(agent, numbers, sentry_pack(&senses, numbers, 64), &commands));
        for (size_t i = 0; i < commands.count; i++) {
            if (commands.items[i].action == SENTRY_CHASE) {
                sentry_x += 7;
                must(sparrer_agent_report(agent, i, SPARRER_COMPLETED));
            }
        }

        SparrerScore running;
        const char *goal, *action;
        must(sparrer_agent_goal(agent, &running));
        must(sparrer_brain_name(brain, SPARRER_GOALS, running.goal, &goal));
        must(sparrer_brain_name(brain, SPARRER_ACTIONS, commands.items[0].action, &action));
        std::printf("%s %.2f: %s\n", goal, running.desire, action);

        double sight[] = {sentry_x, 0, 10};
        must(sparrer_recorder_add(recorder, agent));
        must(sparrer_recorder_entity(recorder, 0, "sentry", "sentries", sentry_x, 0, 0));
        must(sparrer_recorder_entity(recorder, 1, "intruder", "intruders", intruder_x, 0, 0));
        must(sparrer_recorder_mark(recorder, SPARRER_CIRCLE, sight, 3, "sight"));
        must(sparrer_recorder_end_frame(recorder, step * 0.5));
    }

    const char *recording;
    must(sparrer_recorder_text(recorder, &recording));
    std::ofstream("fight.jsonl", std::ios::binary) << recording;
}

int main() {
    try {
        play();
    } catch (const std::runtime_error &error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}

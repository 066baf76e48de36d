// Makes a tape's calls through the C interface, and writes the answers. Usage: replay EXPORT CALLS ANSWERS. tape.rs has the forms.

#include <sparrer.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *answers;

static void must(SparrerResult result) {
    if (result == SPARRER_OK) return;
    fprintf(stderr, "%s\n", sparrer_error());
    exit(1);
}

static void *needed(void *pointer) {
    if (pointer) return pointer;
    perror("replay");
    exit(1);
}

static void *read_file(const char *path, size_t *size) {
    FILE *file = needed(fopen(path, "rb"));
    fseek(file, 0, SEEK_END);
    *size = (size_t)ftell(file);
    rewind(file);
    void *bytes = needed(malloc(*size + 1));
    *size = fread(bytes, 1, *size, file);
    fclose(file);
    return bytes;
}

static void put(double number) { fwrite(&number, sizeof number, 1, answers); }

static void put_or_none(uint32_t number) { put(number == SPARRER_NONE ? -1.0 : number); }

static void put_commands(SparrerCommands commands) {
    put((double)commands.count);
    for (size_t i = 0; i < commands.count; i++) {
        put(commands.items[i].action);
        fwrite(commands.items[i].arguments, sizeof(double), commands.items[i].argument_count, answers);
    }
}

static void update(SparrerAgent *agent, const double *senses, size_t count) {
    SparrerCommands commands;
    SparrerScore goal;
    SparrerOrders orders;
    must(sparrer_agent_update(agent, senses, count, &commands));
    must(sparrer_agent_goal(agent, &goal));
    must(sparrer_agent_orders(agent, &orders));
    put_or_none(goal.goal);
    put_or_none(goal.item);
    put_commands(commands);
    put((double)orders.count);
    for (size_t i = 0; i < orders.count; i++) {
        put((double)orders.items[i].signature);
        put(orders.items[i].to);
        put(orders.items[i].sender);
        fwrite(orders.items[i].arguments, sizeof(double), SPARRER_ARGUMENTS, answers);
    }
}

static const char *name_of(const SparrerBrain *brain, SparrerNamed of, double index) {
    const char *name;
    must(sparrer_brain_name(brain, of, (uint32_t)index, &name));
    return name;
}

static void make_call(int call, SparrerAgent **agent, const double *n, size_t count, SparrerBrain *const brains[2]) {
    SparrerAgent *old = *agent;
    SparrerCommands commands;
    SparrerOrder order;
    const char *saved;
    char *side;
    switch (call) {
    case 0:
        side = needed(calloc(count, 1));
        for (size_t i = 3; i < count; i++) side[i - 3] = (char)n[i];
        must(sparrer_agent_new(brains[0], (uint64_t)n[1] << 32 | (uint64_t)n[2], (uint32_t)n[0], side, agent));
        free(side);
        break;
    case 1: update(*agent, n, count); break;
    case 2: must(sparrer_agent_report(*agent, (size_t)n[0], (SparrerStatus)n[1])); break;
    case 3:
        order = (SparrerOrder){.signature = (uint64_t)n[0], .to = (SparrerAudience)n[1], .sender = (uint32_t)n[2]};
        memcpy(order.arguments, n + 3, sizeof order.arguments);
        must(sparrer_agent_hear(*agent, &order));
        break;
    case 4:
        must(sparrer_agent_imagine(*agent, (uint32_t)n[0], n[1] < 0 ? SPARRER_NONE : (uint32_t)n[1], n + 2, count - 2, &commands));
        put_commands(commands);
        break;
    case 5: must(sparrer_agent_report_imagined(*agent, (uint32_t)n[0], (size_t)n[1], (SparrerStatus)n[2])); break;
    case 6: must(sparrer_agent_retire(*agent)); break;
    case 7: must(sparrer_agent_set_clock(*agent, (uint32_t)n[0])); break;
    case 8: must(sparrer_agent_set_tactic(*agent, name_of(brains[0], SPARRER_TACTICS, n[0]))); break;
    case 9: must(sparrer_agent_set_param(*agent, name_of(brains[0], SPARRER_PARAMS, n[0]), n[1])); break;
    case 10:
        must(sparrer_agent_save(old, &saved));
        must(sparrer_agent_restore(brains[0], saved, strlen(saved), agent));
        sparrer_agent_free(old);
        break;
    default: must(sparrer_agent_set_brain(*agent, brains[1]));
    }
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    size_t export_size, calls_size, agent_count = 0;
    void *export = read_file(argv[1], &export_size);
    double *calls = read_file(argv[2], &calls_size);
    answers = needed(fopen(argv[3], "wb"));
    SparrerBrain *brains[2];
    for (int i = 0; i < 2; i++) must(sparrer_brain_load(export, export_size, &brains[i]));
    free(export);

    SparrerAgent **agents = NULL;
    for (double *at = calls; at < calls + calls_size / sizeof *calls; at += 3 + (size_t)at[2]) {
        if (at[0] == 0) {
            agents = needed(realloc(agents, ++agent_count * sizeof *agents));
            agents[agent_count - 1] = NULL;
        }
        make_call((int)at[0], &agents[(size_t)at[1]], at + 3, (size_t)at[2], brains);
    }

    for (int i = 0; i < 2; i++) sparrer_brain_free(brains[i]);
    for (size_t i = 0; i < agent_count; i++) sparrer_agent_free(agents[i]);
    free(agents);
    free(calls);
    return fclose(answers) != 0;
}

// Runs a brain that `sparrer export` wrote. cbindgen writes this file from src/.
//
// A call that fails gives SPARRER_ERROR, and `sparrer_error` then says why. A null pointer is such an error, unless its
// array is empty. Any other pointer must be valid. Text is UTF-8, and ends in a zero.
// Any thread may use a brain at any time. An agent or a recorder is for one thread at a time.

#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The most arguments of an action or an order.
#define SPARRER_ARGUMENTS 8

// Stands for no goal, item or leader.
#define SPARRER_NONE 4294967295

// What a call gives.
typedef enum SparrerResult {
  SPARRER_OK = 0,
  SPARRER_ERROR = 1,
} SparrerResult;

// One character's running brain. What a call on it lends lasts until the same function is called on it again, or it is freed.
typedef struct SparrerAgent SparrerAgent;

// A loaded brain, which any number of agents share.
typedef struct SparrerBrain SparrerBrain;

// Gathers a recording in memory. For each frame, add the agents that were updated, draw, and end the frame.
typedef struct SparrerRecorder SparrerRecorder;

// An action that is to be carried out.
typedef struct SparrerCommand {
  // Its index among the role's actions.
  uint32_t action;
  uint32_t argument_count;
  // In base units, and finite. A bool is 0 or 1, and a thing is its id.
  double arguments[SPARRER_ARGUMENTS];
} SparrerCommand;

typedef struct SparrerCommands {
  const struct SparrerCommand *items;
  size_t count;
} SparrerCommands;

// How a command has fared.
typedef uint32_t SparrerStatus;

// The things of a brain that have names.
typedef uint32_t SparrerNamed;

// Whom an order is sent to.
typedef uint32_t SparrerAudience;

// A message between agents. It is plain data, which may be kept, or sent to another machine.
typedef struct SparrerOrder {
  // Stands for its name and types. It is below 2^53.
  uint64_t signature;
  SparrerAudience to;
  // The seat that sent it.
  uint32_t sender;
  // Those that it does not have are 0.
  double arguments[SPARRER_ARGUMENTS];
} SparrerOrder;

typedef struct SparrerOrders {
  const struct SparrerOrder *items;
  size_t count;
} SparrerOrders;

// The figure of a mark, which says what its numbers are.
typedef uint32_t SparrerOutline;

// A goal, with its desire at the last update.
typedef struct SparrerScore {
  // Its index among the brain's goals.
  uint32_t goal;
  // The id of the thing that it is for, the seat whose call it answers, or SPARRER_NONE.
  uint32_t item;
  double desire;
} SparrerScore;

typedef struct SparrerScores {
  const struct SparrerScore *items;
  size_t count;
} SparrerScores;

#define SPARRER_ACTIVE 0

#define SPARRER_COMPLETED 1

#define SPARRER_FAILED 2

// Each number of the senses that comes before the lists. A thing's id has the thing's name.
#define SPARRER_SENSORS 0

#define SPARRER_LISTS 1

#define SPARRER_ACTIONS 2

#define SPARRER_GOALS 3

#define SPARRER_PARAMS 4

#define SPARRER_TACTICS 5

#define SPARRER_ORDERS 6

#define SPARRER_TO_WINGMEN 0

#define SPARRER_TO_LEADER 1

#define SPARRER_TO_TEAM 2

// x and y.
#define SPARRER_POINT 0

// x and y of each point.
#define SPARRER_LINE 1

// x and y of each corner.
#define SPARRER_POLYGON 2

// x, y and the radius.
#define SPARRER_CIRCLE 3

// x, y, the radius, the heading, and the angle to each side of that.
#define SPARRER_SECTOR 4

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The seed picks all that the brain leaves to chance. `seat` is a number that no other agent of the game has: it gives this one
// its own `random`, and names it as an order's sender. Agents of one seed and `side` draw the same rules.
enum SparrerResult sparrer_agent_new(const struct SparrerBrain *brain,
                                     uint64_t seed,
                                     uint32_t seat,
                                     const char *side,
                                     struct SparrerAgent **agent);

// Null is let be.
void sparrer_agent_free(struct SparrerAgent *agent);

// Senses, remembers and decides. Call it once in each period. An action that goes on is issued at every update.
//
// The senses are the role's sensors in order, and then for each list the count of its items, and those. A thing is its id, then
// its fields. NaN is not known: as a bool it is false, and as a sensor's id there is no such thing.
enum SparrerResult sparrer_agent_update(struct SparrerAgent *agent,
                                        const double *senses,
                                        size_t count,
                                        struct SparrerCommands *commands);

// Says how the last update's command with this index has fared, for the next update to hear. Until then it is active.
enum SparrerResult sparrer_agent_report(struct SparrerAgent *agent, size_t command, SparrerStatus status);

// Ends its goals, as for a character that has left the game. If it comes back, it has kept its memories.
enum SparrerResult sparrer_agent_retire(struct SparrerAgent *agent);

// Says how many periods of the game lie before the next update, which gives its `time` and `random`.
// Each update adds one, so only an agent that joins late, or that skips updates, needs this.
enum SparrerResult sparrer_agent_set_clock(struct SparrerAgent *agent, uint32_t periods);

// Gives every param its value under this tactic.
enum SparrerResult sparrer_agent_set_tactic(struct SparrerAgent *agent, const char *name);

// The value is in base units, and within the param's range.
enum SparrerResult sparrer_agent_set_param(struct SparrerAgent *agent, const char *name, double value);

// In base units.
enum SparrerResult sparrer_agent_param(const struct SparrerAgent *agent, const char *name, double *value);

// Goes on with another brain that has the same senses, actions and period. Memories, goals and params that still fit carry over.
enum SparrerResult sparrer_agent_set_brain(struct SparrerAgent *agent, const struct SparrerBrain *brain);

// Lends all that it takes to go on, as one line of JSON for a saved game.
enum SparrerResult sparrer_agent_save(struct SparrerAgent *agent, const char **saved);

// Makes an agent that goes on exactly as the saved one would have. With a later brain for the same role, it keeps what still fits.
enum SparrerResult sparrer_agent_restore(const struct SparrerBrain *brain,
                                         const void *saved,
                                         size_t size,
                                         struct SparrerAgent **agent);

// Why the last call that failed on this thread did so. It lasts until another fails, and is never null.
const char *sparrer_error(void);

// Loads the bytes of a file that `sparrer export` wrote. They are not needed afterwards.
enum SparrerResult sparrer_brain_load(const void *bytes, size_t size, struct SparrerBrain **brain);

// Its agents go on without it. Null is let be.
void sparrer_brain_free(struct SparrerBrain *brain);

// Refuses a brain that has other senses or actions than the typed names with this layout.
enum SparrerResult sparrer_brain_check_layout(const struct SparrerBrain *brain, const char *layout);

// The time between two updates of an agent, in the role's base unit.
enum SparrerResult sparrer_brain_period(const struct SparrerBrain *brain, double *period);

// The name with this index, or null past the last. It lasts as long as the brain.
enum SparrerResult sparrer_brain_name(const struct SparrerBrain *brain, SparrerNamed of, uint32_t index, const char **name);

// The signature of the brain's order with this name.
enum SparrerResult sparrer_brain_signature(const struct SparrerBrain *brain, const char *order, uint64_t *signature);

// For a brain with a `model`: runs that on the senses which the game supposes a contact to have, and gives its commands. Its goal
// is that contact's `intent` at the next update. It hears the orders of the contact that is its `leader`, which may be SPARRER_NONE.
enum SparrerResult sparrer_agent_imagine(struct SparrerAgent *agent,
                                         uint32_t contact,
                                         uint32_t leader,
                                         const double *senses,
                                         size_t count,
                                         struct SparrerCommands *commands);

// As `sparrer_agent_report`, for a command that `sparrer_agent_imagine` gave.
enum SparrerResult sparrer_agent_report_imagined(struct SparrerAgent *agent,
                                                 uint32_t contact,
                                                 size_t command,
                                                 SparrerStatus status);

// Lends those that the last update sent.
enum SparrerResult sparrer_agent_orders(struct SparrerAgent *agent, struct SparrerOrders *orders);

// Takes an order for the next update. One that its brain does not declare has no effect.
enum SparrerResult sparrer_agent_hear(struct SparrerAgent *agent, const struct SparrerOrder *order);

// Lets each member hear the orders that the others' last updates sent to it. The first member leads.
// Call it once, after all have been updated. A game with delays or ranges of its own uses `sparrer_agent_hear`.
enum SparrerResult sparrer_deliver(struct SparrerAgent **team, size_t count);

enum SparrerResult sparrer_recorder_new(struct SparrerRecorder **recorder);

// Null is let be.
void sparrer_recorder_free(struct SparrerRecorder *recorder);

// Adds an agent's last update to this frame. The agent must be tracing.
enum SparrerResult sparrer_recorder_add(struct SparrerRecorder *recorder, const struct SparrerAgent *agent);

// Draws a thing that moves. An agent's has the agent's seat as its id. The shape is any word, and the side may be empty.
enum SparrerResult sparrer_recorder_entity(struct SparrerRecorder *recorder,
                                           uint32_t id,
                                           const char *shape,
                                           const char *side,
                                           double x,
                                           double y,
                                           double heading);

// Draws a figure that lasts for this frame. The label may be empty.
enum SparrerResult sparrer_recorder_mark(struct SparrerRecorder *recorder,
                                         SparrerOutline outline,
                                         const double *numbers,
                                         size_t count,
                                         const char *label);

// Notes what one entity did to another. The kind is any word.
enum SparrerResult sparrer_recorder_event(struct SparrerRecorder *recorder, const char *kind, uint32_t actor, uint32_t target);

// The time is in the role's base unit, and later than that of the last frame.
enum SparrerResult sparrer_recorder_end_frame(struct SparrerRecorder *recorder, double time);

// Lends the frames that have been ended, as the text of a `.jsonl` file, until it is next called. The recording can go on.
enum SparrerResult sparrer_recorder_text(struct SparrerRecorder *recorder, const char **jsonl);

// The goal that runs, which is SPARRER_NONE if none does.
enum SparrerResult sparrer_agent_goal(const struct SparrerAgent *agent, struct SparrerScore *goal);

// Lends one for each goal and item that was eligible at the last update, in written order.
enum SparrerResult sparrer_agent_scores(struct SparrerAgent *agent, struct SparrerScores *scores);

// From the next update on, it keeps a trace, and can be recorded. Such updates allocate.
enum SparrerResult sparrer_agent_set_tracing(struct SparrerAgent *agent, bool is_on);

// Lends the last update's trace, in JSON as recordings have it: why each goal was not eligible, the running steps, and the memories.
enum SparrerResult sparrer_agent_trace(struct SparrerAgent *agent,
                                       const char **trace);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

// The C interface of madding. docs/embedding.md is its manual.
// Generated from src/ by cbindgen: `MADDING_WRITE_HEADER=1 cargo test -p madding-c` writes it anew.
//
// A result that is "kept for you" points to the library's own memory. Do not free it. It lasts until the same thread
// next makes a call whose result is kept.

#ifndef MADDING_H
#define MADDING_H

#include <stddef.h>
#include <stdint.h>

// How many blend weights a face has.
#define MADDING_BLENDSHAPES 52

// In place of an agent, a place or a spot, where there is none.
#define MADDING_NONE 4294967295

// How a call went. Unless it is OK, `madding_last_error` says more.
enum MaddingStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MADDING_STATUS_OK = 0,
  // A file, name, number or handle is wrong. Nothing has changed.
  MADDING_STATUS_BAD_INPUT = 2,
  // The GPU failed or is missing.
  MADDING_STATUS_GPU_FAILED = 3,
  MADDING_STATUS_NULL_POINTER = 4,
  // Nothing has been written to it.
  MADDING_STATUS_SHORT_BUFFER = 5,
  // A bug in madding. Destroy the simulation.
  MADDING_STATUS_PANIC = 6,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MaddingStatus MaddingStatus;
#else
typedef int32_t MaddingStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What an event's `name` names. Later versions may add kinds.
enum MaddingEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // An action that the agent chose.
  MADDING_EVENT_KIND_BEGAN = 0,
  MADDING_EVENT_KIND_COMPLETED = 1,
  MADDING_EVENT_KIND_FAILED = 2,
  // One of the scenario's events.
  MADDING_EVENT_KIND_HAPPENED = 3,
  // A signal.
  MADDING_EVENT_KIND_HEARD = 4,
  // An emotion.
  MADDING_EVENT_KIND_FELT = 5,
  MADDING_EVENT_KIND_EPISODE = 6,
  // A node of a dialogue, or the decision that a remark is about.
  MADDING_EVENT_KIND_SAID = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MaddingEventKind MaddingEventKind;
#else
typedef int32_t MaddingEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A list of names. The columns `group`, `action`, `target_place`, `state` and `gesture` count in these orders.
enum MaddingList
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MADDING_LIST_GROUPS = 0,
  MADDING_LIST_ACTIONS = 1,
  MADDING_LIST_PLACES = 2,
  MADDING_LIST_COLUMNS = 3,
  MADDING_LIST_STATES = 4,
  MADDING_LIST_GESTURES = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum MaddingList MaddingList;
#else
typedef int32_t MaddingList;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A simulation that starts and runs on a thread of its own. Its calls are carried out in the order that they are made in.
typedef struct MaddingCrowd MaddingCrowd;

// A scenario running on a GPU.
typedef struct MaddingSimulation MaddingSimulation;

// The contents of a map or a table, in place of the disk's.
typedef struct MaddingFile {
  // As the scenario or a setting writes it.
  const char *path;
  const uint8_t *bytes;
  size_t size;
} MaddingFile;

// What a simulation starts from. Fill it with zeros, and then set what you need. All of it is copied.
typedef struct MaddingSource {
  // A built-in name, a path, or a scenario's text if that has several lines. Null if there is a snapshot.
  const char *scenario;
  // The contents of a snapshot's file, or null. With settings, the run is a fork.
  const uint8_t *snapshot;
  size_t snapshot_size;
  // Each is as for `--set`, such as "seed=7".
  const char *const *settings;
  size_t setting_count;
  const struct MaddingFile *files;
  size_t file_count;
  // Part of a GPU's name, or null for the best.
  const char *adapter;
  // Scales the scenario, unless it is 0.
  uint32_t agents;
} MaddingSource;

typedef struct MaddingBytes {
  const uint8_t *items;
  size_t count;
} MaddingBytes;

typedef struct MaddingProgress {
  // What the start is busy with, such as "compiling shaders 40%".
  const char *doing;
  // From 0 to 1. It is 1 only once the crowd has started.
  float share;
} MaddingProgress;

typedef struct MaddingNames {
  const char *const *items;
  size_t count;
} MaddingNames;

// One thing that has happened.
typedef struct MaddingEvent {
  // In seconds.
  double time;
  const char *name;
  // What was said. Otherwise empty.
  const char *words;
  MaddingEventKind kind;
  uint32_t copy;
  // `MADDING_NONE` if it happened to a spot or to the world.
  uint32_t agent;
  // The action's partner, or whoever told, caused or was told the thing.
  uint32_t other;
  // The number of the action's place, and the id of its spot.
  uint32_t place;
  uint32_t spot;
  // How much of an emotion was felt. Otherwise 0.
  float strength;
} MaddingEvent;

// Events, in order of time.
typedef struct MaddingEvents {
  const struct MaddingEvent *items;
  size_t count;
  // How many more there were, for which there was no room.
  uint64_t lost;
} MaddingEvents;

// The crowd after some ticks.
typedef struct MaddingFrame {
  // A row of `columns` floats for each of the `agents`.
  const float *values;
  size_t agents;
  size_t columns;
  // What has happened since the frame that was taken before this one.
  struct MaddingEvents events;
  // Why a move or a tick was refused in that time, or null.
  const char *refusal;
  // The simulated time, and the length of a tick.
  double seconds;
  double tick_seconds;
  uint32_t ticks;
} MaddingFrame;

// It may make any call on `simulation`, which is good until it returns. It must not use the crowd.
typedef void (*MaddingCall)(struct MaddingSimulation *simulation, void *data);

typedef struct MaddingAnswer {
  const char *words;
  // For `madding_answer`.
  uint32_t number;
} MaddingAnswer;

// What an agent says in a dialogue, and the answers that are on offer.
typedef struct MaddingSpeech {
  // As "DIALOGUE.NODE". It and `words` are null if the dialogue is over.
  const char *node;
  const char *words;
  const struct MaddingAnswer *answers;
  size_t answer_count;
} MaddingSpeech;

// An action with one target, as an agent weighed it.
typedef struct MaddingAlternative {
  const char *action;
  // In words, or null if it has none.
  const char *target;
  // Why the agent could not take it, or null if it could.
  const char *why_not;
  // NaN if it was ruled out before it was scored.
  float score;
  // 1 if it won.
  uint32_t is_chosen;
} MaddingAlternative;

typedef struct MaddingDecision {
  // In seconds. NaN if no decision has been recorded.
  double time;
  const struct MaddingAlternative *alternatives;
  size_t count;
} MaddingDecision;

typedef struct MaddingIds {
  const uint32_t *items;
  size_t count;
} MaddingIds;

typedef struct MaddingVariable {
  const char *name;
  double value;
} MaddingVariable;

typedef struct MaddingVariables {
  const struct MaddingVariable *items;
  size_t count;
} MaddingVariables;

typedef struct MaddingSpot {
  double x;
  double y;
  double z;
  struct MaddingVariables variables;
  // The agents that it is serving, and those that are waiting for it, from the head of the queue.
  struct MaddingIds users;
  struct MaddingIds queue;
  // Its id within the place.
  uint32_t id;
} MaddingSpot;

typedef struct MaddingSpots {
  const struct MaddingSpot *items;
  size_t count;
} MaddingSpots;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Starts a scenario: a built-in name, a path, or its text if that has several lines. On failure `*out` is null.
//
// `agents` scales it, unless that is 0. Each setting is as for `--set`, such as "seed=7". `adapter` is part of a GPU's
// name, or null for the best.
MaddingStatus madding_create(const char *scenario,
                             uint32_t agents,
                             const char *const *settings,
                             size_t setting_count,
                             const char *adapter,
                             struct MaddingSimulation **out);

// Like `madding_create`, but the scenario's files, or a snapshot, can come from memory.
MaddingStatus madding_open(const struct MaddingSource *source, struct MaddingSimulation **out);

// Goes on from a snapshot. On failure `*out` is null.
MaddingStatus madding_load(const char *path, const char *adapter, struct MaddingSimulation **out);

// Writes a snapshot, whole or not at all.
MaddingStatus madding_save(struct MaddingSimulation *simulation, const char *path);

// The contents of the file that `madding_save` writes. The result is kept for you.
MaddingStatus madding_snapshot(struct MaddingSimulation *simulation, struct MaddingBytes *out);

// Runs so many ticks, and waits for them.
MaddingStatus madding_step(struct MaddingSimulation *simulation, uint32_t ticks);

// Like `madding_step`, but it leaves the GPU to it. The next call that copies anything out waits.
MaddingStatus madding_submit(struct MaddingSimulation *simulation, uint32_t ticks);

// How many agents there are, with those that have left or are spare. It never changes.
MaddingStatus madding_agent_count(struct MaddingSimulation *simulation, uint32_t *out);

// The length of a tick.
MaddingStatus madding_tick_seconds(struct MaddingSimulation *simulation, double *out);

// The `state_hash` of `summary.json`. It reads all state back, so it is not for every frame.
MaddingStatus madding_state_hash(struct MaddingSimulation *simulation, uint64_t *out);

// Frees it. Null, or a simulation that is gone, is left alone.
void madding_destroy(struct MaddingSimulation *simulation);

// Why this thread's last failed call failed, in UTF-8; empty if none has. It lasts until the next one fails.
const char *madding_last_error(void);

// Tells `count` agents to take an action. If one is not in the world or lacks the action, none gets the order.
MaddingStatus madding_order_agents(struct MaddingSimulation *simulation,
                                   const uint32_t *ids,
                                   size_t count,
                                   const char *action);

// Sends `count` agents to a point, by their action that has `go = "pointer"`. A flat world ignores `z`.
MaddingStatus madding_steer_agents(struct MaddingSimulation *simulation,
                                   const uint32_t *ids,
                                   size_t count,
                                   double x,
                                   double y,
                                   double z);

// Takes the bodies of `count` agents over, where they stand. Their minds go on, and others avoid them.
MaddingStatus madding_take_over(struct MaddingSimulation *simulation,
                                const uint32_t *ids,
                                size_t count);

// Puts `count` agents at their points, and takes them over if they are not yet. `points` has an x, a y and a z for each.
MaddingStatus madding_move_agents(struct MaddingSimulation *simulation,
                                  const uint32_t *ids,
                                  const double *points,
                                  size_t count);

// Lets `count` agents that were taken over walk by themselves again.
MaddingStatus madding_give_back(struct MaddingSimulation *simulation,
                                const uint32_t *ids,
                                size_t count);

// Writes x, y and `present` (1 or 0) for each of the `count` agents in `ids`; or if that is null, for the first `count`.
//
// `capacity` is how many floats `out` has room for. One who has yet to come has NaN for x and y.
MaddingStatus madding_copy_positions(struct MaddingSimulation *simulation,
                                     const uint32_t *ids,
                                     size_t count,
                                     float *out,
                                     size_t capacity);

// Like `madding_copy_positions`: pleasantness, energy and dominance.
MaddingStatus madding_copy_moods(struct MaddingSimulation *simulation,
                                 const uint32_t *ids,
                                 size_t count,
                                 float *out,
                                 size_t capacity);

// Like `madding_copy_positions`: ARKit's blend weights, in the order of `madding_blendshape_name`.
MaddingStatus madding_copy_blend_weights(struct MaddingSimulation *simulation,
                                         const uint32_t *ids,
                                         size_t count,
                                         float *out,
                                         size_t capacity);

// Like `madding_copy_positions`: any columns, such as "vx", "action", "fear" or a variable. What an agent lacks is NaN.
MaddingStatus madding_copy_columns(struct MaddingSimulation *simulation,
                                   const char *const *columns,
                                   size_t column_count,
                                   const uint32_t *ids,
                                   size_t count,
                                   float *out,
                                   size_t capacity);

// Such as "jawOpen". It is null from `MADDING_BLENDSHAPES` on, and else lasts for good.
const char *madding_blendshape_name(uint32_t number);

// Starts a crowd in the background, and returns at once. Each frame will have these columns. On failure `*out` is null.
//
// If the start fails, `madding_crowd_frame` says why.
MaddingStatus madding_crowd_start(const struct MaddingSource *source,
                                  const char *const *columns,
                                  size_t column_count,
                                  struct MaddingCrowd **out);

// How far the start has got. The result is kept for you.
MaddingStatus madding_crowd_progress(struct MaddingCrowd *crowd, struct MaddingProgress *out);

// Like `madding_names`, once the crowd has started.
MaddingStatus madding_crowd_names(struct MaddingCrowd *crowd,
                                  int32_t list,
                                  struct MaddingNames *out);

// Asks for so many more ticks, and then a frame.
MaddingStatus madding_crowd_advance(struct MaddingCrowd *crowd, uint32_t ticks);

// The ticks that have been asked for, and that no frame shows yet. If it grows, the GPU is not keeping up.
MaddingStatus madding_crowd_backlog(struct MaddingCrowd *crowd,
                                    uint64_t *out);

// Asks for `madding_move_agents`. If that is refused, the next frame has the `refusal`.
MaddingStatus madding_crowd_move_agents(struct MaddingCrowd *crowd,
                                        const uint32_t *ids,
                                        const double *points,
                                        size_t count);

// Points `*out` at the newest frame, or at null if that has been taken already. The first shows the crowd as it starts.
//
// A frame lasts until this gives another, or the crowd is destroyed. If the start or the GPU has failed, every call
// gives that error.
MaddingStatus madding_crowd_frame(struct MaddingCrowd *crowd,
                                  const struct MaddingFrame **out);

// Has the crowd's thread call `call` with the simulation and `data`, and returns at once.
//
// It is called exactly once, with a null simulation if the crowd has failed. `ticket` is null, or gets a number for
// `madding_crowd_is_done`.
MaddingStatus madding_crowd_call(struct MaddingCrowd *crowd,
                                 MaddingCall call,
                                 void *data,
                                 uint64_t *ticket);

// Writes 1 if the call with this ticket has returned, and else 0. After a 1, you can read what it wrote to its `data`.
MaddingStatus madding_crowd_is_done(struct MaddingCrowd *crowd,
                                    uint64_t ticket,
                                    uint32_t *out);

// Waits until the crowd has started and has carried out every call so far, as a loading screen or a test may.
MaddingStatus madding_crowd_wait(struct MaddingCrowd *crowd);

// Waits for the calls that have been made, and frees the crowd. A start that is under way is given up.
//
// Null, or a crowd that is gone, is left alone.
void madding_crowd_destroy(struct MaddingCrowd *crowd);

// Lets the event of this name happen now.
MaddingStatus madding_inject(struct MaddingSimulation *simulation, const char *event);

// The same, to those within `radius` metres of a point.
MaddingStatus madding_inject_at(struct MaddingSimulation *simulation,
                                const char *event,
                                double x,
                                double y,
                                double radius);

// Sends an actor to a point, by its action that has `go = "pointer"`.
MaddingStatus madding_steer(struct MaddingSimulation *simulation,
                            const char *actor,
                            double x,
                            double y);

// Tells an actor to take one of its actions.
MaddingStatus madding_order(struct MaddingSimulation *simulation,
                            const char *actor,
                            const char *action);

// Brings `count` of a group into the world: its spares, and then those who have left.
//
// `points` has an x and a y for each. Their ids are written to `ids`, which has room for `count`.
MaddingStatus madding_add_agents(struct MaddingSimulation *simulation,
                                 const char *group,
                                 const double *points,
                                 size_t count,
                                 uint32_t *ids);

// Takes agents out of the world.
MaddingStatus madding_remove_agents(struct MaddingSimulation *simulation,
                                    const uint32_t *ids,
                                    size_t count);

// Puts up an obstacle, in a scenario that has `world.editable = true`, and writes its id to `id`.
//
// `corners` has an x and a y for each of the polygon's `count` corners.
MaddingStatus madding_add_obstacle(struct MaddingSimulation *simulation,
                                   const double *corners,
                                   size_t count,
                                   uint32_t *id);

// Takes down an obstacle that `madding_add_obstacle` put up.
MaddingStatus madding_remove_obstacle(struct MaddingSimulation *simulation, uint32_t id);

// Adds a spot to a place that has `spare`, and writes its id within the place to `id`.
MaddingStatus madding_add_spot(struct MaddingSimulation *simulation,
                               const char *place,
                               double x,
                               double y,
                               uint32_t *id);

// Removes a spot from a place that has `spare`.
MaddingStatus madding_remove_spot(struct MaddingSimulation *simulation,
                                  const char *place,
                                  uint32_t id);

// Gives each of `count` agents a new value of a variable, an axis of the mood, an emotion or a trait.
MaddingStatus madding_set(struct MaddingSimulation *simulation,
                          const char *column,
                          const uint32_t *ids,
                          const double *values,
                          size_t count);

// Gives one of the scenario's parameters a new value.
MaddingStatus madding_set_parameter(struct MaddingSimulation *simulation,
                                    const char *name,
                                    double value);

// Like `madding_inject_at`, on the surface that is nearest to the height `z`. It does not reach other floors.
MaddingStatus madding_inject_at_3d(struct MaddingSimulation *simulation,
                                   const char *event,
                                   double x,
                                   double y,
                                   double z,
                                   double radius);

// Like `madding_steer`, to the surface that is nearest to the height `z`.
MaddingStatus madding_steer_3d(struct MaddingSimulation *simulation,
                               const char *actor,
                               double x,
                               double y,
                               double z);

// Like `madding_add_agents`, but `points` has an x, a y and a z for each, which picks the nearest surface.
MaddingStatus madding_add_agents_3d(struct MaddingSimulation *simulation,
                                    const char *group,
                                    const double *points,
                                    size_t count,
                                    uint32_t *ids);

// Like `madding_add_obstacle`, on the surface that is nearest to the height `z`. `corners` has an x and a y for each.
MaddingStatus madding_add_obstacle_3d(struct MaddingSimulation *simulation,
                                      const double *corners,
                                      size_t count,
                                      double z,
                                      uint32_t *id);

// Like `madding_add_spot`, on the surface that is nearest to the height `z`.
MaddingStatus madding_add_spot_3d(struct MaddingSimulation *simulation,
                                  const char *place,
                                  double x,
                                  double y,
                                  double z,
                                  uint32_t *id);

// What has happened since the last call, or else since the start. The result is kept for you.
MaddingStatus madding_events(struct MaddingSimulation *simulation, struct MaddingEvents *out);

// Begins the dialogue of an agent's group. The result is kept for you.
MaddingStatus madding_talk(struct MaddingSimulation *simulation,
                           uint32_t agent,
                           struct MaddingSpeech *out);

// Gives an agent one of the answers that are on offer, and writes its reply. The result is kept for you.
MaddingStatus madding_answer(struct MaddingSimulation *simulation,
                             uint32_t agent,
                             uint32_t number,
                             struct MaddingSpeech *out);

// An agent's last decision. The result is kept for you.
//
// Decisions are recorded only for the eight agents that were last asked about. So the first call for an agent starts
// the recording, and there is no decision until the agent has next decided.
MaddingStatus madding_last_decision(struct MaddingSimulation *simulation,
                                    uint32_t agent,
                                    struct MaddingDecision *out);

// The names in one `MaddingList`. The result is kept for you.
MaddingStatus madding_names(struct MaddingSimulation *simulation,
                            int32_t list,
                            struct MaddingNames *out);

// The agents within `radius` metres of a point, the nearest first. A flat world ignores `z`. The result is kept for you.
MaddingStatus madding_agents_near(struct MaddingSimulation *simulation,
                                  double x,
                                  double y,
                                  double z,
                                  double radius,
                                  struct MaddingIds *out);

// The variables of a copy's world, such as "world.alarm" and "gate.open". The result is kept for you.
MaddingStatus madding_world(struct MaddingSimulation *simulation,
                            uint32_t copy,
                            struct MaddingVariables *out);

// Sets a variable of the world, in every copy. "NAME.open" and "NAME.built" take 1 or 0.
MaddingStatus madding_set_world(struct MaddingSimulation *simulation,
                                const char *name,
                                double value);

// The spots that a place has now, in one copy. The result is kept for you.
MaddingStatus madding_spots(struct MaddingSimulation *simulation,
                            const char *place,
                            uint32_t copy,
                            struct MaddingSpots *out);

// Sets a variable of one of a place's spots, in every copy.
MaddingStatus madding_set_spot(struct MaddingSimulation *simulation,
                               const char *place,
                               uint32_t id,
                               const char *variable,
                               double value);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MADDING_H */

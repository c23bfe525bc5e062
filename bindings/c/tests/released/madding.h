// The C interface of madding. docs/embedding.md is its manual.
// Generated from src/ by cbindgen: `MADDING_WRITE_HEADER=1 cargo test -p madding-c` writes it anew.

#ifndef MADDING_H
#define MADDING_H

#include <stddef.h>
#include <stdint.h>

// How many blend weights a face has.
#define MADDING_BLENDSHAPES 52

// How a call went. Unless it is OK, `madding_last_error` says more.
enum MaddingStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  MADDING_STATUS_OK = 0,
  // A file, name or number is wrong. Nothing has changed.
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

// A scenario running on a GPU.
typedef struct MaddingSimulation MaddingSimulation;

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

// Goes on from a snapshot. On failure `*out` is null.
MaddingStatus madding_load(const char *path, const char *adapter, struct MaddingSimulation **out);

// Writes a snapshot, whole or not at all.
MaddingStatus madding_save(struct MaddingSimulation *simulation, const char *path);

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

// Frees it. Null is left alone.
void madding_destroy(struct MaddingSimulation *simulation);

// Why this thread's last failed call failed, in UTF-8; empty if none has. It lasts until the next one fails.
const char *madding_last_error(void);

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

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* MADDING_H */

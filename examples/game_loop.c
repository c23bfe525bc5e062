// The game of game_loop.rs in C. The crowd runs on a thread of its own, so the loop never waits for it.
// docs/embedding.md says how to build it. Its argument is the path of plaza.toml.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "madding.h"

static void check(MaddingStatus status) {
    if (status != MADDING_STATUS_OK) {
        fprintf(stderr, "%s\n", madding_last_error());
        exit(status);
    }
}

// The crowd's thread calls this before some ticks. `data` is the tick.
static void act(MaddingSimulation *plaza, void *data) {
    uint32_t id = 1;
    switch ((uintptr_t)data) {
    case 0: check(madding_steer(plaza, "player", 20, 15)); break;
    case 20:
        check(madding_set(plaza, "fright", &id, (double[]){0.125}, 1));
        check(madding_order_agents(plaza, &id, 1, "cower"));
        break;
    case 80: check(madding_give_back(plaza, (uint32_t[]){5}, 1)); break;
    case 100: check(madding_add_agents(plaza, "strollers", (double[]){1, 15}, 1, &id)); break;
    case 120: check(madding_add_obstacle(plaza, (double[]){30, 5, 32, 5, 32, 7, 30, 7}, 4, &id)); break;
    case 150: check(madding_inject_at(plaza, "firecracker", 20, 15, 8)); break;
    }
}

static void take_hash(MaddingSimulation *plaza, void *hash) { check(madding_state_hash(plaza, hash)); }

int main(int argc, char **argv) {
    const char *settings[] = {"seed=7", "embedded=true", "world.editable=true"}, *columns[] = {"x", "y", "state"};
    MaddingSource source = {.scenario = argc > 1 ? argv[1] : "examples/plaza.toml", .settings = settings, .setting_count = 3};
    MaddingCrowd *crowd;
    check(madding_crowd_start(&source, columns, 3, &crowd));

    const MaddingFrame *frame;
    int rests = 0;
    for (;;) {
        check(madding_crowd_frame(crowd, &frame));
        if (!frame) {
            // A game would do its own work here, and look again in its next frame. This one has none.
            check(madding_crowd_wait(crowd));
            continue;
        }
        for (size_t n = 0; n < frame->events.count; n++) {
            const MaddingEvent *event = &frame->events.items[n];
            rests += event->kind == MADDING_EVENT_KIND_COMPLETED && !strcmp(event->name, "stroll");
        }
        uint32_t tick = frame->ticks;
        if (tick == 200) break;
        if (tick >= 50 && tick < 80) check(madding_crowd_move_agents(crowd, (uint32_t[]){5}, (double[]){tick / 8.0, 10, 0}, 1));
        if (tick % 10 == 0) check(madding_crowd_call(crowd, act, (void *)(uintptr_t)tick, NULL));
        check(madding_crowd_advance(crowd, 1));
    }

    MaddingNames states;
    check(madding_crowd_names(crowd, MADDING_LIST_STATES, &states));
    printf("The player is %s at %.0f, %.0f.\n", states.items[(int)frame->values[2]], frame->values[0], frame->values[1]);
    printf("Strollers have rested %d times.\n", rests);
    uint64_t hash;
    check(madding_crowd_call(crowd, take_hash, &hash, NULL));
    madding_crowd_destroy(crowd);
    printf("The state hash is %016" PRIx64 "\n", hash);
    return 0;
}

// A game's loop in C: it steers a player, throws a firecracker, lets a visitor in, and looks at a face.
// docs/embedding.md says how to build it. Its argument is the path of plaza.toml.

#include <stdio.h>
#include <stdlib.h>

#include "madding.h"

static void check(MaddingStatus status) {
    if (status != MADDING_STATUS_OK) {
        fprintf(stderr, "%s\n", madding_last_error());
        exit(status);
    }
}

int main(int argc, char **argv) {
    const char *settings[] = {"seed=7"};
    MaddingSimulation *plaza;
    check(madding_create(argc > 1 ? argv[1] : "examples/plaza.toml", 0, settings, 1, NULL, &plaza));
    uint32_t agents, visitor = 0;
    check(madding_agent_count(plaza, &agents));
    size_t floats = 3 * (size_t)agents;
    float *positions = malloc(floats * sizeof(float)), *moods = malloc(floats * sizeof(float));
    if (!positions || !moods) return 1;

    check(madding_steer(plaza, "player", 20, 15));
    for (int frame = 0; frame < 200; frame++) {
        if (frame == 100) check(madding_add_agents(plaza, "strollers", (double[]){1, 15}, 1, &visitor));
        if (frame == 150) check(madding_inject(plaza, "firecracker"));
        check(madding_submit(plaza, 1));
        // The game's own work goes here, while the GPU runs the tick.
        check(madding_copy_positions(plaza, NULL, agents, positions, floats));
        check(madding_copy_moods(plaza, NULL, agents, moods, floats));
    }

    printf("The player is at %.0f, %.0f.\n", positions[0], positions[1]);
    printf("Visitor %u has a pleasantness of %.1f, and shows it:\n", visitor, moods[3 * visitor]);
    float weights[MADDING_BLENDSHAPES];
    check(madding_copy_blend_weights(plaza, &visitor, 1, weights, MADDING_BLENDSHAPES));
    for (uint32_t n = 0; n < MADDING_BLENDSHAPES; n++) {
        if (weights[n] > 0.3f) printf("  %s %.2f\n", madding_blendshape_name(n), weights[n]);
    }
    free(positions);
    free(moods);
    madding_destroy(plaza);
    return 0;
}

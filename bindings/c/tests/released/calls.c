// Makes every call, rightly and wrongly, and prints the hash of a town. Its argument is the path of plaza.toml.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "madding.h"

#define HOLDS(claim) \
    if (!(claim)) return fprintf(stderr, "line %d; last error: %s\n", __LINE__, madding_last_error()), 1
#define GIVES(status, call) HOLDS(madding_##call == MADDING_STATUS_##status)

int main(int argc, char **argv) {
    MaddingSimulation *plaza = (MaddingSimulation *)argv, *loaded, *town;
    const char *seed = "seed=7", *unfit = "seed", *none = NULL, *fright = "fright";
    uint32_t id = 5, count;
    uint64_t hash, again;
    double point[] = {3, 4}, value = 0.25;
    float out[3 * 251] = {-7};

    HOLDS(argc == 2 && !*madding_last_error());
    GIVES(BAD_INPUT, create("twon", 0, NULL, 0, NULL, &plaza));
    HOLDS(!plaza && strstr(madding_last_error(), "did you mean `town`"));
    GIVES(BAD_INPUT, create("\xff", 0, NULL, 0, NULL, &plaza));
    GIVES(BAD_INPUT, create(argv[1], 0, &unfit, 1, NULL, &plaza));
    GIVES(GPU_FAILED, create(argv[1], 0, NULL, 0, "no such adapter", &plaza));
    GIVES(NULL_POINTER, create(NULL, 0, NULL, 0, NULL, &plaza));
    GIVES(NULL_POINTER, create(argv[1], 0, NULL, 1, NULL, &plaza));
    GIVES(NULL_POINTER, create(argv[1], 0, &none, 1, NULL, &plaza));
    GIVES(NULL_POINTER, create(argv[1], 0, NULL, 0, NULL, NULL));
    GIVES(NULL_POINTER, load(NULL, NULL, &loaded));
    GIVES(BAD_INPUT, load(argv[1], NULL, &loaded));
    GIVES(NULL_POINTER, step(NULL, 1));
    madding_destroy(NULL);

    GIVES(OK, create(argv[1], 0, NULL, 0, NULL, &plaza));
    GIVES(NULL_POINTER, agent_count(plaza, NULL));
    GIVES(NULL_POINTER, state_hash(plaza, NULL));
    GIVES(NULL_POINTER, save(plaza, NULL));
    GIVES(NULL_POINTER, inject(plaza, NULL));
    GIVES(NULL_POINTER, steer(plaza, NULL, 1, 1));
    GIVES(NULL_POINTER, order(plaza, "player", NULL));
    GIVES(NULL_POINTER, add_agents(plaza, "strollers", NULL, 1, &id));
    GIVES(NULL_POINTER, add_agents(plaza, "strollers", point, 1, NULL));
    GIVES(NULL_POINTER, remove_agents(plaza, NULL, 1));
    GIVES(NULL_POINTER, set(plaza, "fright", &id, NULL, 1));
    GIVES(NULL_POINTER, copy_positions(plaza, NULL, 251, NULL, 3 * 251));
    GIVES(OK, copy_moods(plaza, NULL, 0, NULL, 0));
    GIVES(BAD_INPUT, copy_columns(plaza, &fright, 1, NULL, 252, out, 252));
    GIVES(NULL_POINTER, copy_columns(plaza, &none, 1, &id, 1, out, 1));
    GIVES(SHORT_BUFFER, copy_positions(plaza, NULL, 251, out, 3 * 251 - 1));
    GIVES(SHORT_BUFFER, copy_moods(plaza, &id, 1, out, 2));
    GIVES(SHORT_BUFFER, copy_blend_weights(plaza, &id, 1, out, MADDING_BLENDSHAPES - 1));
    GIVES(BAD_INPUT, set_parameter(plaza, "wage", 1));
    HOLDS(out[0] == -7);
    HOLDS(madding_blendshape_name(MADDING_BLENDSHAPES - 1) && !madding_blendshape_name(MADDING_BLENDSHAPES));

    GIVES(OK, agent_count(plaza, &count));
    GIVES(OK, remove_agents(plaza, &id, 1));
    GIVES(OK, add_agents(plaza, "strollers", point, 1, &id));
    GIVES(OK, copy_positions(plaza, NULL, 251, out, 3 * 251));
    HOLDS(count == 251 && id == 201 && out[3 * 5 + 2] == 0 && out[3 * id] == 3 && out[3 * id + 1] == 4);
    GIVES(OK, set(plaza, "fright", &id, &value, 1));
    GIVES(OK, copy_columns(plaza, &fright, 1, &id, 1, out, 1));
    HOLDS(out[0] == 0.25f);
    GIVES(OK, inject_at(plaza, "firecracker", 3, 4, 1));
    GIVES(OK, copy_moods(plaza, &id, 1, out, 3));
    HOLDS(out[0] == -0.5f);
    GIVES(OK, tick_seconds(plaza, &value));
    HOLDS(value == 0.1);

    GIVES(OK, save(plaza, "plaza.madding"));
    GIVES(OK, load("plaza.madding", NULL, &loaded));
    GIVES(OK, step(plaza, 30));
    GIVES(OK, submit(loaded, 30));
    GIVES(OK, state_hash(plaza, &hash));
    GIVES(OK, state_hash(loaded, &again));
    HOLDS(hash == again);
    madding_destroy(plaza);
    madding_destroy(loaded);

    GIVES(OK, create("format = 1\nworld.size = [9, 9]\ngroups.all.count = 3", 0, NULL, 0, NULL, &loaded));
    GIVES(OK, copy_moods(loaded, NULL, 2, out, 6));
    madding_destroy(loaded);

    GIVES(OK, create("town", 1000, &seed, 1, NULL, &town));
    GIVES(OK, step(town, 50));
    GIVES(OK, state_hash(town, &hash));
    madding_destroy(town);
    printf("%016" PRIx64, hash);
    return 0;
}

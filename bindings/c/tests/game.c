// Makes the calls that are for games, rightly and wrongly.

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "madding.h"

#define HOLDS(claim) \
    if (!(claim)) return fprintf(stderr, "line %d; last error: %s\n", __LINE__, madding_last_error()), 1
#define GIVES(status, call) HOLDS(madding_##call == MADDING_STATUS_##status)
#define IS(text, wanted) HOLDS(text && !strcmp(text, wanted))

static const char *SHOP = "format = 1\nembedded = true\nworld = { map = 'shop.wkt', variables.takings = 0 }\n"
                          "places.till = { spots = [[5, 5]], servers = 1, variables.stock = 9 }\n"
                          "groups.buyers.count = 3\n"
                          "actions.buy = { go = 'till', score = 1, seconds = 60 }\n"
                          "actions.fetch.go = 'pointer'\n"
                          "dialogues.chat = { groups = 'buyers', nodes.hi = { say = 'Hi.', answers = [{ say = 'Bye.' }] } }";
static const char FLOOR[] = "POLYGON ((0 0, 9 0, 9 9, 0 9, 0 0))";

struct Seen {
    MaddingSimulation *simulation;
    MaddingStatus status;
};

static void look(MaddingSimulation *simulation, void *data) {
    // A simulation that is only lent is not destroyed.
    madding_destroy(simulation);
    *(struct Seen *)data = (struct Seen){simulation, madding_set_world(simulation, "world.takings", 3)};
}

int main(void) {
    MaddingFile file = {"shop.wkt", (const uint8_t *)FLOOR, sizeof FLOOR - 1};
    MaddingSource source = {.scenario = SHOP}, saved = {0};
    MaddingSimulation *shop;
    uint32_t id = 1, missing = 3, is_done;
    GIVES(NULL_POINTER, open(NULL, &shop));
    GIVES(NULL_POINTER, open(&saved, &shop));
    GIVES(BAD_INPUT, open(&source, &shop));
    source.file_count = 1;
    GIVES(NULL_POINTER, open(&source, &shop));
    source.files = &file;
    GIVES(OK, open(&source, &shop));

    MaddingNames names;
    GIVES(OK, names(shop, MADDING_LIST_PLACES, &names));
    HOLDS(names.count == 1);
    GIVES(OK, set_spot(shop, names.items[0], 0, "stock", 4));
    GIVES(BAD_INPUT, names(shop, 99, &names));
    GIVES(NULL_POINTER, names(shop, MADDING_LIST_GROUPS, NULL));

    MaddingDecision decision;
    GIVES(OK, last_decision(shop, id, &decision));
    HOLDS(isnan(decision.time) && decision.count == 0);
    GIVES(OK, step(shop, 5));
    GIVES(OK, last_decision(shop, id, &decision));
    HOLDS(decision.count == 1 && decision.alternatives[0].is_chosen && !decision.alternatives[0].why_not);
    IS(decision.alternatives[0].target, "till (5, 5)");

    MaddingEvents events;
    GIVES(NULL_POINTER, events(shop, NULL));
    GIVES(OK, events(shop, &events));
    HOLDS(events.count == 3 && events.lost == 0 && events.items[2].kind == MADDING_EVENT_KIND_BEGAN);
    HOLDS(events.items[2].other == MADDING_NONE && events.items[2].spot == 0 && !*events.items[2].words);
    IS(events.items[2].name, "buy");

    MaddingSpots spots;
    MaddingIds near;
    GIVES(OK, step(shop, 100));
    GIVES(BAD_INPUT, spots(shop, "till", 1, &spots));
    GIVES(OK, spots(shop, "till", 0, &spots));
    HOLDS(spots.count == 1 && spots.items->x == 5 && spots.items->users.count == 1 && spots.items->queue.count == 2);
    HOLDS(spots.items->variables.items->value == 4);
    uint32_t served = spots.items->users.items[0];
    GIVES(OK, agents_near(shop, 5, 5, 0, 9, &near));
    HOLDS(near.count == 3 && near.items[0] == served);

    MaddingSpeech speech;
    GIVES(NULL_POINTER, talk(shop, id, NULL));
    GIVES(BAD_INPUT, answer(shop, id, 1, &speech));
    GIVES(OK, talk(shop, id, &speech));
    IS(speech.words, "Hi.");
    IS(speech.answers[0].words, "Bye.");
    GIVES(OK, answer(shop, id, speech.answers[0].number, &speech));
    HOLDS(!speech.words);

    float out[3];
    GIVES(NULL_POINTER, take_over(shop, NULL, 1));
    GIVES(NULL_POINTER, move_agents(shop, &id, NULL, 1));
    GIVES(NULL_POINTER, order_agents(shop, &id, 1, NULL));
    GIVES(BAD_INPUT, give_back(shop, &missing, 1));
    GIVES(OK, take_over(shop, &id, 1));
    GIVES(OK, move_agents(shop, &id, (double[]){1, 2, 0}, 1));
    GIVES(OK, copy_positions(shop, &id, 1, out, 3));
    HOLDS(out[0] == 1 && out[1] == 2);
    GIVES(OK, steer_agents(shop, &id, 1, 8, 8, 0));
    GIVES(OK, remove_agents(shop, &id, 1));
    GIVES(BAD_INPUT, order_agents(shop, &id, 1, "buy"));
    GIVES(BAD_INPUT, talk(shop, id, &speech));

    MaddingBytes bytes;
    MaddingCrowd *crowd;
    const char *columns[] = {"present", "x"};
    GIVES(OK, snapshot(shop, &bytes));
    saved = (MaddingSource){.snapshot = bytes.items, .snapshot_size = bytes.count};
    GIVES(NULL_POINTER, crowd_start(&saved, NULL, 2, &crowd));
    GIVES(OK, crowd_start(&saved, columns, 2, &crowd));
    madding_destroy(shop);
    madding_destroy(shop);
    GIVES(BAD_INPUT, step(shop, 1));
    GIVES(BAD_INPUT, step((MaddingSimulation *)crowd, 1));

    const MaddingFrame *frame;
    MaddingProgress progress;
    struct Seen seen;
    uint64_t ticket;
    GIVES(NULL_POINTER, crowd_call(crowd, NULL, NULL, &ticket));
    GIVES(OK, crowd_call(crowd, look, &seen, &ticket));
    GIVES(OK, crowd_move_agents(crowd, &missing, (double[]){1, 1, 0}, 1));
    GIVES(OK, crowd_advance(crowd, 2));
    GIVES(OK, crowd_wait(crowd));
    GIVES(OK, crowd_is_done(crowd, ticket, &is_done));
    HOLDS(is_done && seen.status == MADDING_STATUS_OK);
    GIVES(BAD_INPUT, crowd_is_done(crowd, ticket + 1, &is_done));
    GIVES(BAD_INPUT, step(seen.simulation, 1));
    GIVES(OK, crowd_progress(crowd, &progress));
    GIVES(OK, crowd_backlog(crowd, &ticket));
    HOLDS(progress.share == 1 && ticket == 0);
    GIVES(OK, crowd_frame(crowd, &frame));
    HOLDS(frame->refusal && strstr(frame->refusal, "no agent 3"));
    HOLDS(frame->ticks == 107 && frame->agents == 3 && frame->values[0] == 1 && frame->values[frame->columns] == 0);
    GIVES(OK, crowd_frame(crowd, &frame));
    HOLDS(!frame);
    madding_crowd_destroy(crowd);
    GIVES(BAD_INPUT, crowd_advance(crowd, 1));
    GIVES(NULL_POINTER, crowd_frame(NULL, &frame));

    source.scenario = "twon";
    GIVES(OK, crowd_start(&source, columns, 2, &crowd));
    GIVES(OK, crowd_call(crowd, look, &seen, NULL));
    GIVES(BAD_INPUT, crowd_wait(crowd));
    HOLDS(strstr(madding_last_error(), "did you mean `town`") && seen.status == MADDING_STATUS_NULL_POINTER);
    GIVES(BAD_INPUT, crowd_frame(crowd, &frame));
    GIVES(BAD_INPUT, crowd_names(crowd, MADDING_LIST_GROUPS, &names));
    madding_crowd_destroy(crowd);
    return 0;
}

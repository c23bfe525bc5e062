// Which room an agent is in, and the room's signals of its coming and going (BASIC, 5.2).
// Imports: execution/signals, generated/mind, generated/rules, lib/agent, lib/records, spatial/areas

/// Plus one, or 0. Where rooms overlap, the first counts.
fn room_at(position: vec2f) -> u32 {
    var room = 0u;
    for (var n = ROOMS; n > 0u; n--) {
        room = select(room, n, is_in_area(rules.rooms[n - 1u].place, position));
    }
    return room;
}

/// A thinker makes one signal at a time, so one who steps from a room into another leaves at this think and enters at the next.
fn cross_rooms(me: Agent, thinker: u32) -> u32 {
    var room = room_at(me.position);
    var call = vec2u(NONE, room);
    if ANNOUNCES && room != me.mind.room {
        if me.mind.room != 0u && rules.rooms[me.mind.room - 1u].leave != NONE {
            call = vec2u(rules.rooms[me.mind.room - 1u].leave, me.mind.room);
            room = 0u;
        } else if room != 0u && clock.tick > THINK_TICKS {
            // Those who start in a room have not entered it.
            call.x = rules.rooms[room - 1u].enter;
        }
    }
    if call.x != NONE {
        shout(thinker, Shout(call.x, call.y, signal_from(me, f32(me.id))));
    }
    if room != me.mind.room || (ANNOUNCES && me.mind.announced == 1u) {
        set_room(me.index, room);
        set_announced(me.index, u32(call.x != NONE));
    }
    return room;
}

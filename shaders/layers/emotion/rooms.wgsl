// Which room an agent is in, and the signals that it makes on entering or leaving one (BASIC, 5.2).
// Imports: execution/signals, generated/mind, generated/rules, lib/agent, lib/records, spatial/areas

/// 1 + the index of the room at a position, or 0 for none. Where rooms overlap, the first wins.
fn room_at(position: vec2f) -> u32 {
    var room = 0u;
    for (var n = ROOMS; n > 0u; n--) {
        room = select(room, n, is_in_area(rules.rooms[n - 1u].place, position));
    }
    return room;
}

/// An agent makes one signal per think, so on stepping between rooms it leaves now and enters at its next think.
fn cross_rooms(me: Agent, thinker: u32) -> u32 {
    var room = room_at(me.position);
    var call = vec2u(NONE, room);
    if ANNOUNCES && room != me.mind.room {
        if me.mind.room != 0u && rules.rooms[me.mind.room - 1u].leave != NONE {
            call = vec2u(rules.rooms[me.mind.room - 1u].leave, me.mind.room);
            room = 0u;
        } else if room != 0u && clock.tick > THINK_TICKS {
            // Agents that start the run in a room do not signal entering it.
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

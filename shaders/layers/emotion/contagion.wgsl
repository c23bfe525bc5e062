// Emotional contagion (after Bosse et al.): agents continuously catch feelings from those they see, most from the near
// and the expressive. A feeling moves towards what the other shows, so it never grows past the strongest nearby.
// Imports: generated/mind, layers/emotion/appraise, layers/emotion/decay, layers/emotion/state
// Imports: layers/emotion/update_emotions, lib/agent, lib/common, lib/records, lib/thinker, spatial/sheets

/// In metres: an agent that catches fear imagines a threat this far away, towards the frightened neighbours.
const IMAGINED = 10.0;

/// Empathy, with Durupinar et al.'s weights, scaled so that neurotic agents change faster (BASIC, 4.2.3).
fn susceptibility(mind: Mind) -> f32 {
    let traits = vec4f(mind.openness, mind.conscientiousness, mind.extraversion, mind.agreeableness);
    let empathy = (dot(traits, vec4f(0.34, 0.17, 0.13, 0.30)) + 0.02 * mind.neuroticism) / 0.96;
    return empathy * exp2(3.0 * (mind.neuroticism - 0.5));
}

/// 1 for each pair in which the other's feeling is the stronger, and `calming` for the rest.
fn sway_of(theirs: vec3f, mine: vec3f, calming: f32) -> vec3f {
    return select(vec3f(calming), vec3f(1.0), abs(theirs) > abs(mine));
}

/// A factor that keeps the total pull below 1, so that no time step overshoots.
fn easing(pull: vec3f) -> vec3f {
    // Approximates the exact factor, (1 - exp(-pull)) / pull, without dividing by zero.
    return (1.0 + 0.5 * pull) / (1.0 + pull + 0.5 * pull * pull);
}

fn after_contagion(me: Agent, thinker: u32, weights: Weights, seconds: f32) -> Mind {
    let mine = emotion_of(me.mind);
    let fading = weights.emotion_reg * regulation_of(me.mind) * config.dt;
    var pulls = Feeling();
    var changes = Feeling();
    var alarm = vec2f();
    for (var n = 0u; n < due.thinkers[thinker].seen_count; n++) {
        let seen = unpack_seen(due.thinkers[thinker].seen[n]);
        let other = published(index_of(me.copy, seen.id));
        // Fade the neighbour's feeling by its age. Otherwise two agents could pass it back and forth for ever.
        let age = (seen.id + clock.tick + THINK_TICKS - 1u) % THINK_TICKS + 1u;
        let theirs = shown_in(other.feeling) * max(1.0 - fading * f32(i32(age)), 0.0);
        let channel = (1.0 - seen.distance / config.sight) * f32(i32(other.status / STATUS_VIVID)) * (1.0 / 63.0);
        let pull = Feeling(sway_of(theirs[0], mine[0], weights.calming), sway_of(theirs[1], mine[1], weights.calming)) * channel;
        pulls += pull;
        changes += times(pull, theirs - mine);
        // A branch, so that a calm crowd skips these loads.
        if fear_in(theirs) > fear_in(mine) {
            let toward = offset_to(published_position(index_of(me.copy, seen.id)), me.position);
            alarm += toward * channel * (fear_in(theirs) - fear_in(mine));
        }
    }
    let rate = weights.contagion * susceptibility(me.mind) * seconds;
    let change = times(changes, Feeling(easing(pulls[0] * rate), easing(pulls[1] * rate))) * rate;
    var mind = with_emotion(me.mind, mine + change);
    if mind.threat == 0u && fear_in(emotion_of(mind)) > FRIGHT && any(alarm != vec2f()) {
        mind.threat = threat_at(kept_on_sheet(me.position, me.position + IMAGINED * unit(alarm)));
    }
    return mind;
}

//! Finds, from the file alone, the signals that cannot reach those whom they are meant for.

use crate::scenario::{Action, Attribute, Formula, Input, Scenario, Target, Who, language::vocabulary::GroupSet};

/// A signal that nobody can hear.
pub(crate) struct Unheard {
    pub signal: usize,
    pub message: String,
    pub hint: &'static str,
}

/// Why a signal goes unheard, and what to try.
type Flaw = (String, &'static str);

impl Scenario {
    /// At most one for each signal, since its other flaws may follow from the first.
    pub(crate) fn unheard_signals(&self) -> Vec<Unheard> {
        let unheard = |signal: usize| {
            let checks = [Self::lacks_an_end, Self::is_misgiven, Self::is_missent, Self::is_awaited_in_vain];
            let (why, hint) = checks.iter().find_map(|check| check(self, signal))?;
            let message = format!("the signal `{}` goes unheard: {why}", self.signals[signal].name);
            Some(Unheard { signal, message, hint })
        };
        (0..self.signals.len()).filter(|_| self.thresholds.is_on).filter_map(unheard).collect()
    }

    /// A bit for each group that an effect moves agents to.
    pub(crate) fn joined_groups(&self) -> u32 {
        self.effects().filter_map(|effect| effect.joins).fold(0, |groups, group| groups | 1 << group)
    }

    /// How many agents of a copy can be in these groups at once.
    pub(crate) fn most_in(&self, groups: u32) -> u32 {
        if groups & self.joined_groups() != 0 {
            return self.agents_per_copy();
        }
        GroupSet(groups).of(&self.groups).map(|group| group.count).sum()
    }

    /// As in "`guards` and `thieves`".
    fn group_names(&self, groups: u32) -> String {
        Vec::from_iter(GroupSet(groups).of(&self.groups).map(|group| format!("`{}`", group.name))).join(" and ")
    }

    /// Whether there are agents in these groups, and none of them listens to the signal.
    fn are_deaf(&self, groups: u32, signal: usize) -> bool {
        self.most_in(groups) > 0 && self.most_in(groups & self.signals[signal].listeners.0) == 0
    }

    fn only_listeners(&self, signal: usize) -> String {
        format!("it is only for {}", self.group_names(self.signals[signal].listeners.0))
    }

    /// Nothing makes the signal, or nobody listens to it.
    fn lacks_an_end(&self, signal: usize) -> Option<Flaw> {
        let of_rooms = self.layers.emotion.rooms.iter().flat_map(|room| [room.enter, room.leave]);
        let of_events = self.events.iter().map(|event| event.emits);
        if !self.actions.iter().map(|action| action.emits).chain(of_events).chain(of_rooms).any(|it| it == Some(signal))
        {
            return Some(("nothing makes it".to_owned(), "Give an action or an event an `emit` of it, or remove it."));
        }
        self.are_deaf(u32::MAX, signal).then(|| {
            let why = format!("{}, where there is never anyone", self.only_listeners(signal));
            (why, "Put a group that has agents in the signal's `groups`.")
        })
    }

    /// An event gives the signal to agents that do not listen to it.
    fn is_misgiven(&self, signal: usize) -> Option<Flaw> {
        self.events.iter().filter(|event| event.emits == Some(signal)).find_map(|event| {
            let groups = event.effects.iter().find_map(|it| it.joins).map_or(event.scene.groups.0, |group| 1 << group);
            if self.are_deaf(groups, signal) {
                let (given, listeners) = (self.group_names(groups), self.only_listeners(signal));
                let hint = "An event gives its signal to the agents that it happens to, and not to those around them. \
                            To reach those, move the `emit` to an action. Or let the event happen to the listeners.";
                return Some((format!("the event `{}` gives it to {given}, and {listeners}", event.name), hint));
            }
            about_nobody(&event.name, event.about.as_ref())
        })
    }

    /// An action sends the signal to agents that do not listen to it.
    fn is_missent(&self, signal: usize) -> Option<Flaw> {
        let listeners = self.signals[signal].listeners.0;
        self.actions.iter().filter(|action| action.emits.or(action.tells) == Some(signal)).find_map(|action| {
            let partners = self.partner_groups(action).filter(|_| action.signals_partner);
            if let Some(partners) = partners.filter(|&groups| self.are_deaf(groups | self.joined_groups(), signal)) {
                let (name, partners) = (&action.name, self.group_names(partners));
                let why =
                    format!("`{name}` sends it to a partner from {partners}, and {}", self.only_listeners(signal));
                return Some((why, "Add the partner's group to the signal's `groups`."));
            }
            if self.most_in(listeners | action.groups.0) == 1 && self.most_in(listeners & action.groups.0) == 1 {
                let why = format!("its one listener is the agent that sends it, by `{}`", action.name);
                return Some((why, "An action's signal reaches only others. Let another group listen to it."));
            }
            about_nobody(&action.name, action.about.as_ref())
        })
    }

    /// The groups that an action's partner starts in, if the file says.
    fn partner_groups(&self, action: &Action) -> Option<u32> {
        match action.target {
            Target::Actor(id) => self.first_ids().position(|(first, it)| it.is_actor && first == id).map(|n| 1 << n),
            Target::Tied(label) => Some(self.ties[label].members.0),
            _ => None,
        }
    }

    /// A reaction, an action or an event depends on the signal, and is only for agents that do not listen to it.
    fn is_awaited_in_vain(&self, signal: usize) -> Option<Flaw> {
        let reads = |formula: &Formula| formula.inputs().any(|&it| it == Input::Of(Who::Me, Attribute::Knows(signal)));
        let targets = [Target::Scene(signal), Target::Held(self.signals[signal].column)];
        let uses = |it: &&Action| it.tells == Some(signal) || targets.contains(&it.target) || reads(&it.when);
        let actions = self.actions.iter().filter(uses).map(|action| (action.name.clone(), action.groups));
        let events = self.events.iter().filter(|it| reads(&it.when)).map(|it| (it.name.clone(), it.scene.groups));
        let reactions = self.layers.reactions.all.iter().enumerate().filter(|it| it.1.signal == Some(signal));
        let mut users = reactions.map(|(n, it)| (format!("reactions.{n}"), it.groups)).chain(actions).chain(events);
        // An agent that changes its group keeps what it has heard.
        let (name, groups) = users.find(|it| it.1.0 & self.joined_groups() == 0 && self.are_deaf(it.1.0, signal))?;
        let why =
            format!("`{name}` needs {} to hear it, and {}", self.group_names(groups.0), self.only_listeners(signal));
        Some((why, "Add those who need it to the signal's `groups`."))
    }
}

fn about_nobody(name: &str, about: Option<&Formula>) -> Option<Flaw> {
    about.filter(|about| about.inputs().eq(&[Input::Nobody])).map(|_| {
        (
            format!("`{name}` makes it about `nobody`"),
            "Such a signal reaches no one. Remove the `about`, or name an agent.",
        )
    })
}

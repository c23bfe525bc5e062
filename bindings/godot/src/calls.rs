//! The calls that the crowd's thread carries out. Their results come back in order, through `take_results`.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

use godot::prelude::*;
use madding::{Error, Reply, Simulation};

use crate::{
    convert::{Answer, Saved, Variables, dictionary, id, ids, point},
    run::MaddingRun,
};

pub type Waiting = Reply<Box<dyn Answer>>;

/// The id of the obstacle or the spot that each node stands for, by the node's key. The crowd's thread keeps it, so a
/// node can go again before the game has heard of its id.
pub type NodeIds = Arc<Mutex<BTreeMap<String, u32>>>;

impl MaddingRun {
    fn post<T: Answer>(&mut self, call: impl FnOnce(&mut Simulation) -> Result<T, Error> + Send + 'static) {
        let reply = self.crowd().call(|simulation| Ok(Box::new(call(simulation)?) as Box<dyn Answer>));
        self.waiting.push_back(reply);
    }

    fn post_for_nodes<T: Answer>(
        &mut self,
        call: impl FnOnce(&mut Simulation, &mut BTreeMap<String, u32>) -> Result<T, Error> + Send + 'static,
    ) {
        let ids = Arc::clone(&self.node_ids);
        self.post(move |run| call(run, &mut ids.lock().unwrap_or_else(PoisonError::into_inner)));
    }
}

#[godot_api(secondary)]
impl MaddingRun {
    /// For each call that has been carried out since this was last asked, a dictionary with its `value` or its `error`.
    #[func]
    fn take_results(&mut self) -> VarArray {
        let results =
            std::iter::from_fn(|| self.waiting.pop_front_if(Reply::is_ready)).map(|reply| match reply.wait() {
                Ok(answer) => dictionary([("value", answer.variant())]),
                Err(error) => dictionary([("error", error.to_string().to_variant())]),
            });
        results.map(|result| result.to_variant()).collect()
    }

    /// Says which obstacle or spot a node stands for, if that was there before this run began.
    #[func]
    fn set_node_id(&mut self, key: String, id: u32) {
        self.node_ids.lock().unwrap_or_else(PoisonError::into_inner).insert(key, id);
    }

    #[func]
    fn add_obstacle(&mut self, key: String, corners: PackedVector2Array, height: f64) {
        let corners = Vec::from_iter(corners.as_slice().iter().map(|corner| [corner.x, corner.y].map(f64::from)));
        self.post_for_nodes(move |run, ids| run.add_obstacle_3d(&corners, height).map(|id| _ = ids.insert(key, id)));
    }

    #[func]
    fn remove_obstacle(&mut self, key: String) {
        self.post_for_nodes(move |run, ids| ids.remove(&key).map_or(Ok(()), |id| run.remove_obstacle(id)));
    }

    #[func]
    fn add_spot(&mut self, key: String, place: String, at: Vector3) {
        self.post_for_nodes(move |run, ids| run.add_spot_3d(&place, point(at)).map(|id| _ = ids.insert(key, id)));
    }

    #[func]
    fn remove_spot(&mut self, key: String, place: String) {
        self.post_for_nodes(move |run, ids| ids.remove(&key).map_or(Ok(()), |id| run.remove_spot(&place, id)));
    }

    #[func]
    fn save(&mut self) {
        self.post_for_nodes(|run, ids| Ok(Saved(run.snapshot()?.to_bytes(), ids.clone().into_iter().collect())));
    }

    #[func]
    fn state_hash(&mut self) {
        self.post(|run| Ok(run.summary()?.state_hash));
    }

    #[func]
    fn inject(&mut self, event: String) {
        self.post(move |run| run.inject(&event));
    }

    #[func]
    fn inject_at(&mut self, event: String, at: Vector3, radius: f64) {
        self.post(move |run| run.inject_at_3d(&event, point(at), radius));
    }

    #[func]
    fn order(&mut self, agents: PackedInt32Array, action: String) {
        let agents = ids(&agents);
        self.post(move |run| run.order_agents(&agents, &action));
    }

    #[func]
    fn steer(&mut self, agents: PackedInt32Array, to: Vector3) {
        let agents = ids(&agents);
        self.post(move |run| run.steer_agents(&agents, point(to)));
    }

    #[func]
    fn take_over(&mut self, agent: i64) {
        self.post(move |run| run.take_over(&[id(agent)]));
    }

    #[func]
    fn give_back(&mut self, agent: i64) {
        self.post(move |run| run.give_back(&[id(agent)]));
    }

    #[func]
    fn add_agents(&mut self, group: String, points: PackedVector3Array) {
        let points = Vec::from_iter(points.as_slice().iter().copied().map(point));
        self.post(move |run| run.add_agents_3d(&group, &points));
    }

    #[func]
    fn remove_agents(&mut self, agents: PackedInt32Array) {
        let agents = ids(&agents);
        self.post(move |run| run.remove_agents(&agents));
    }

    #[func]
    fn set_column(&mut self, agents: PackedInt32Array, column: String, value: f64) {
        let agents = ids(&agents);
        self.post(move |run| run.set(&column, agents.into_iter().map(|agent| (agent, value))));
    }

    #[func]
    fn read(&mut self, agents: PackedInt32Array, columns: PackedStringArray) {
        let (agents, columns) = (ids(&agents), Vec::from_iter(columns.as_slice().iter().map(String::from)));
        self.post(move |run| run.read_of(&agents, &Vec::from_iter(columns.iter().map(String::as_str)))?.wait());
    }

    #[func]
    fn set_parameter(&mut self, name: String, value: f64) {
        self.post(move |run| run.set_parameter(&name, value));
    }

    #[func]
    fn world(&mut self) {
        self.post(|run| run.world(0).map(Variables));
    }

    #[func]
    fn set_world(&mut self, name: String, value: f64) {
        self.post(move |run| run.set_world(&name, value));
    }

    #[func]
    fn spots(&mut self, place: String) {
        self.post(move |run| run.spots(&place, 0));
    }

    #[func]
    fn set_spot(&mut self, place: String, spot: i64, variable: String, value: f64) {
        self.post(move |run| run.set_spot(&place, id(spot), &variable, value));
    }

    #[func]
    fn talk(&mut self, agent: i64) {
        self.post(move |run| run.talk(id(agent)));
    }

    #[func]
    fn answer(&mut self, agent: i64, number: i64) {
        self.post(move |run| run.answer(id(agent), id(number)));
    }

    #[func]
    fn last_decision(&mut self, agent: i64) {
        self.post(move |run| run.last_decision(id(agent)));
    }
}

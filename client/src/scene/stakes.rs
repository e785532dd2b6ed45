//! What a race would settle if it ended as it stands: who would go out, and which team would win.

use latehome_shared::contest::teams;
use latehome_shared::flight::ShipId;
use latehome_shared::map::Team;

use super::Scene;

impl Scene {
    /// The people who are last in `order`, if that many are `going_out` of a knockout. Ships that are
    /// level, as all are on the start line, are in danger only if there is room for them all to go.
    pub fn in_danger(&self, order: &[(usize, ShipId)], going_out: usize) -> Vec<ShipId> {
        let is_person = |id: ShipId| self.figures.get(id.index()).is_some_and(|it| !it.is_filler);
        let people = Vec::from_iter(order.iter().filter(|&&(_, id)| is_person(id)));
        let last_safe = people.len().checked_sub(going_out + 1).map(|index| people[index].0);
        let last_safe = last_safe.filter(|_| self.time().0 > 0.0);
        let behind = people.iter().filter(|(place, _)| last_safe.is_some_and(|safe| *place > safe));
        behind.map(|&&(_, id)| id).collect()
    }

    /// The two teams' totals, if there are teams. In a race, whoever is still flying counts as getting
    /// home in their place in `order`.
    pub fn team_scores(&self, order: &[(usize, ShipId)]) -> Option<[u32; 2]> {
        if !self.course.mode().has_teams() {
            return None;
        } else if let Some(arena) = &self.arena {
            return Some(Team::ALL.map(|team| arena.tally.team_score(team)));
        } else if self.time().0 <= 0.0 {
            return Some([0; 2]);
        }
        Some(teams::scores(order.iter().filter_map(|&(place, id)| {
            let ship = self.figure(id);
            let gets_home = ship.arrival.is_some() || !ship.ship.is_done(&self.course);
            Some((ship.team?, place as u32, gets_home))
        })))
    }
}

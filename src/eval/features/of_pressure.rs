//! How hard a snake is pressed, and whether by rivals' heads or by bodies.

use super::of_territory::squash;
use super::rivals::RivalSummary;
use super::{Feature, Writer};
use crate::eval::fill::lanes::{Numbers, count, of_seat};
use crate::eval::fill::{Fill, Territory};
use crate::game::Bits;
use fearless_simd::prelude::*;

impl<S: Simd, const N: usize, const P: usize> Fill<'_, S, N, P> {
    #[inline(always)]
    pub(super) fn write_pressure(
        &self,
        out: &mut Writer<'_, S>,
        territory: &Territory<S, N, P>,
        rivals: &RivalSummary<S>,
        standing: Numbers<S>,
    ) {
        let [one, two, three, four, five, _, eight, ..] = territory.area;
        let [reach_four, reach_eight] = self.reach(territory, !Bits::EMPTY);
        out.put(Feature::NearFronts, [two - one, three - two, four - three, five - four]);
        out.put(
            Feature::ReachFour,
            [squash::<S>(four) >> 1, (reach_four - four + 1) >> 1, standing],
        );
        out.put(
            Feature::ReachEight,
            [squash::<S>(eight) >> 1, squash::<S>(reach_eight - eight + 1) >> 1],
        );
        self.write_company(out, rivals);
        self.write_surroundings(out, territory);
    }

    #[inline(always)]
    fn write_company(&self, out: &mut Writer<'_, S>, rivals: &RivalSummary<S>) {
        let (RivalSummary { nearest, second, .. }, length) = (rivals, self.snakes.length);
        let same_side = (nearest.dx * second.dx + nearest.dy * second.dy).clamp(-1, 1);
        out.put(
            Feature::Flanks,
            [
                (nearest.distance >> 1) - 1,
                (second.distance >> 1) - 1,
                same_side + 1,
                second.length - length + 1,
                nearest.length - length + 1,
            ],
        );
        let over_shortest = length - self.standing_among(length, self.snakes.health).least;
        out.put(
            Feature::Crowding,
            [(length + rivals.total_length) >> 3, (over_shortest >> 1) + 5, rivals.count - 1],
        );
    }

    #[inline(always)]
    fn write_surroundings(&self, out: &mut Writer<'_, S>, territory: &Territory<S, N, P>) {
        let (simd, land, length) = (self.simd, &territory.land, self.snakes.length);
        let (mut own_body, mut stronger, mut weaker) = (*land, *land, *land);
        for seat in 0..P {
            for word in 0..N {
                let none = S::u64s::splat(simd, 0);
                let (mut of_stronger, mut of_weaker) = (none, none);
                for (other, theirs) in land.iter().enumerate() {
                    if other != seat {
                        let shorter =
                            of_seat::<S>(length, other).simd_lt(of_seat::<S>(length, seat));
                        of_stronger |= shorter.select(none, theirs[word]);
                        of_weaker |= shorter.select(theirs[word], none);
                    }
                }
                let beside = self.edges.beside::<S>(&land[seat], word);
                own_body[seat][word] &= self.parent.bodies[seat].0[word];
                stronger[seat][word] = beside & of_stronger;
                weaker[seat][word] = beside & of_weaker;
            }
        }
        let own = count(simd, &own_body, &territory.covered);
        let theirs = count(simd, land, &territory.covered) - own;
        out.put(Feature::BodiesWon, [own.min((own >> 1) + 3), theirs.min((theirs >> 1) + 3)]);
        let stronger = count(simd, &stronger, &territory.empty);
        let weaker = count(simd, &weaker, &territory.empty);
        out.put(Feature::Neighbours, [(stronger + 1) >> 1, (weaker + 1) >> 1]);
    }
}

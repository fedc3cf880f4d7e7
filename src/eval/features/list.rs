//! Every feature, with the buckets of each number that it crosses.
//!
//! A weights file names its features, so one that changes its meaning needs a new name. "Standing"
//! is whether the snake is shorter than, level with or longer than its nearest rival.

use crate::eval::Family;

/// Where a feature is worked out.
#[derive(PartialEq)]
enum Group {
    Territory,
    Hazards,
    Gold,
    Estates,
    Chambers,
    Pressure,
    Move,
    Outlook,
    MoveInHazards,
    Meals,
}

macro_rules! features {
    ($($group:ident { $($(#[doc = $doc:literal])+ $name:ident $buckets:tt)+ })+) => {
        /// One input of the net. It sorts a snake into a bucket, and each bucket is a row of weights.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantArray, strum::VariantNames)]
        #[strum(serialize_all = "snake_case")]
        pub enum Feature {
            $($($(#[doc = $doc])+ $name,)+)+
        }

        impl Feature {
            /// The count of buckets of each number that it crosses.
            #[inline(always)]
            pub const fn buckets(self) -> &'static [u16] {
                match self {
                    $($(Self::$name => &$buckets,)+)+
                }
            }

            fn group(self) -> Group {
                match self {
                    $($(Self::$name)|+ => Group::$group,)+
                }
            }
        }
    };
}

features! {
    Territory {
        /// Lead in length over the nearest rival; rivals.
        LengthLeadNearest [21, 3]
        /// Lead over the longest rival; length.
        LengthLeadLongest [13, 8]
        /// Length; rivals.
        Length [40, 3]
        /// Health; standing.
        Health [35, 3]
        /// Distance to the nearest rival that is no shorter; how many are.
        Threat [8, 4]
        /// Distance to the farther and to the nearer wall; standing.
        WallDistances [6, 6, 3]
        /// Distance to the wall; the nearest rival's offset from the wall and along it; standing.
        RivalByWall [3, 7, 7, 3]
        /// The nearest rival's offset; standing.
        RivalOffset [9, 7, 3]
        /// Cells won in one step; free cells beside the head; standing.
        Exits [4, 4, 3]
        /// Cells won in two steps; standing.
        AreaTwo [12, 3]
        /// In three steps; standing.
        AreaThree [24, 3]
        /// In five steps; standing.
        AreaFive [36, 3]
        /// In eight steps.
        AreaEight [48]
        /// In thirteen steps.
        AreaThirteen [60]
        /// All cells won; standing.
        Area [64, 3]
        /// Lead in cells over the rival with the most.
        AreaLead [73]
        /// The least cells to spare over the steps taken.
        Slack [36]
        /// The step at which cells ran out; standing.
        TrappedAt [21, 3]
        /// Steps to its own tail; rivals' tails in its territory.
        TailSteps [21, 3]
        /// Steps to a cell that a body leaves; whether it is growing.
        BodySteps [21, 2]
        /// Cells won that are empty now.
        EmptyArea [64]
        /// Those with three or four empty neighbours.
        RoomyArea [64]
        /// Those with one or none; surplus of one colour; whether the length is odd.
        DeadEnds [6, 9, 2]
        /// Empty cells beside the territory; standing.
        Border [20, 3]
        /// Cells on the rim of the safe area.
        RimArea [32]
        /// Cells in its core; standing.
        CoreArea [24, 3]
        /// Rim cells within three steps; food within three steps.
        NearRimAndFood [10, 4]
        /// Steps to food; lead in length.
        FoodSteps [21, 7]
        /// Food owned; food not owned.
        FoodShare [6, 6]
        /// Food owned, the near counting most; lead in length.
        FoodWealth [36, 3]
        /// Health to spare on reaching food, or with none owned, health.
        SpareHealth [58]
        /// Food owned; lead in length; rivals.
        FoodOwned [4, 9, 3]
    }
    Hazards {
        /// Cells without hazards; standing.
        SafeArea [48, 3]
        /// Whether the head is in a hazard; moves it can stay in one; steps to safety.
        WayOut [2, 7, 9]
        /// Turns to the next shrink; whether the head is on the rim; share of the board lost.
        ShrinkTimer [9, 2, 6]
        /// Safe food; food in hazards; moves it can stay in one; steps to food.
        MealsInHazard [3, 4, 7, 4]
        /// Safe cells within three steps; moves it can stay in a hazard.
        NearSafeArea [16, 7]
        /// Safe cells that it could reach in four steps but for rivals; moves it can stay in a hazard.
        SafeReachFour [13, 7]
        /// The same in eight steps; safe cells won.
        SafeReachEight [18, 12]
        /// Safe cells on the board; length.
        SafeRoom [16, 14]
    }
    Gold {
        /// Coins; the richest rival's; whether gold is out, or walled off.
        Coins [5, 5, 3]
        /// Steps to gold; whether it is out; coins.
        CoinSteps [21, 2, 5]
        /// Turns to the next coin; distance to the centre.
        CoinTimer [20, 10]
        /// Distance to the centre; whether gold is out; the richest rival's coins.
        CentreDistance [14, 2, 5]
        /// That distance less the nearest rival's; whether gold is out; standing.
        CentreLead [17, 2, 3]
    }
    Estates {
        /// Cells over the rival with the fewest; rivals with more; rivals.
        RoomMargin [25, 3, 3]
        /// Cells once the next snake has died; rivals.
        Estate [48, 3]
        /// The lead in those over the rival with the most; rivals.
        EstateLead [49, 3]
        /// Cells gained by that death; cells over the rival with the fewest; rivals.
        Inheritance [20, 6, 2]
        /// The lead in those over the rival with the fewest; rivals with more; rivals.
        EstateMargin [25, 3, 3]
    }
    Chambers {
        /// Cells that a path could fill, given dead ends and colours; contact with other cells.
        Fillable [48, 3]
        /// The lead in those over the rival with the fewest; contact; rivals.
        FillableOverLeast [49, 3, 3]
        /// Over the rival with the most; contact; rivals.
        FillableOverMost [49, 3, 3]
        /// Cycles in the territory; rivals with more.
        Cycles [48, 3]
        /// Cells between two walls; cycles.
        Corridors [10, 10]
        /// Fillable cells less its length; rivals' cells beside its own.
        RoomForBody [40, 4]
    }
    Pressure {
        /// Cells won at each of the second to the fifth steps.
        NearFronts [4, 4, 4, 4]
        /// Cells won in four steps; more that it could reach but for rivals; standing.
        ReachFour [13, 10, 3]
        /// The same two for eight steps.
        ReachEight [18, 18]
        /// Distance to each of the two nearest rivals; whether they are on one side; which of them
        /// are no shorter.
        Flanks [4, 7, 3, 2, 2]
        /// All snakes' length; lead over the shortest rival; rivals.
        Crowding [13, 11, 3]
        /// Cells won from its own body; from rivals' bodies.
        BodiesWon [16, 16]
        /// Cells beside its own that are won by rivals no shorter; by shorter ones.
        Neighbours [9, 9]
    }
    Move {
        /// The blocked cells of the 3x3 tile around the new head.
        TileAround [512]
        /// Of the tile ahead of that.
        TileAhead [512]
        /// Of the tile behind it.
        TileBehind [512]
        /// Of each tile beside it.
        TileAside [512]
        /// Of each tile diagonally ahead.
        TileAheadAside [512]
        /// Of each tile diagonally behind.
        TileBehindAside [512]
        /// For each rival, how far ahead its head lies; how far aside; standing against it.
        RivalAhead [17, 9, 3]
        /// How far ahead its own tail lies; how far aside.
        TailAhead [17, 9]
        /// The same for the nearest food; standing against the longest rival; whether it is hungry.
        FoodAhead [13, 7, 3, 2]
        /// Cells to the wall ahead; to the nearer wall aside.
        WallsAhead [11, 6]
    }
    Outlook {
        /// The tile around the new head, once each tail has left five cells.
        LaterAround [512]
        /// The same for the tile ahead.
        LaterAhead [512]
        /// For each tile beside it.
        LaterAside [512]
        /// For the tile behind.
        LaterBehind [512]
        /// For each near rival, how far ahead it lies; how far aside; which way it faces; standing
        /// against it.
        RivalFacing [9, 5, 4, 3]
    }
    MoveInHazards {
        /// Steps to a cell without hazards; moves it can stay in one.
        StepsToSafety [7, 8]
        /// The tile around the new head, with hazards taken as blocked.
        SafeAround [512]
        /// The same for the tile ahead.
        SafeAhead [512]
        /// For each tile beside it.
        SafeAside [512]
        /// For the tile behind.
        SafeBehind [512]
    }
    Meals {
        /// Health left on reaching the cheapest food; how deep in the hazards that lies.
        MealMargin [16, 5]
        /// Food that it has the health to reach; health.
        MealsAffordable [5, 13]
        /// Detours that it can afford on the way to the cheapest food, when those are few.
        MealDetours [14]
    }
}

impl Feature {
    pub(crate) const COUNT: usize = <Self as strum::VariantArray>::VARIANTS.len();

    /// Whether it tells anything in games of `family`.
    pub fn suits(self, family: Family) -> bool {
        match self.group() {
            Group::Hazards | Group::MoveInHazards => {
                matches!(family, Family::Hazard | Family::Snail)
            }
            Group::Meals => family.has_far_meals(),
            Group::Gold => family == Family::Gold,
            Group::Estates => family == Family::Constrictor,
            Group::Outlook => family != Family::Constrictor,
            Group::Territory | Group::Chambers | Group::Pressure | Group::Move => true,
        }
    }

    pub(crate) fn rows(self) -> usize {
        self.buckets().iter().map(|&buckets| usize::from(buckets)).product()
    }

    /// Whether it belongs to one snake's move, rather than to the position that all moves make.
    pub(crate) fn is_of_move(self) -> bool {
        matches!(self.group(), Group::Move | Group::Outlook | Group::MoveInHazards | Group::Meals)
    }
}

/// The groups that cost too much to work out for a table that does not read them.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Wanted {
    pub chambers: bool,
    pub pressure: bool,
    pub outlook: bool,
}

impl Wanted {
    pub fn by<'a>(features: impl Iterator<Item = &'a Feature> + Clone) -> Self {
        let has = |group| features.clone().any(|feature| feature.group() == group);
        Self {
            chambers: has(Group::Chambers),
            pressure: has(Group::Pressure),
            outlook: has(Group::Outlook),
        }
    }
}

"""A proposal in plain sentences, for someone who is no planner. One whose figure is missing is left out."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd
import shapely

from cruise_planner.arrays import Floats
from cruise_planner.language import tr
from cruise_planner.outputs.exported_routes import plain_text, service_of, units_of
from cruise_planner.outputs.figures import about, helps_few_text
from cruise_planner.outputs.lettering import listed
from cruise_planner.outputs.proposal import Proposal
from cruise_planner.transit.evaluation import FEW_BUSES_AN_HOUR
from cruise_planner.transit.gains import HELPED_MIN
from cruise_planner.transit.operation import RUN_TIME_MARGIN
from cruise_planner.transit.service_week import DAY_NAMES, Days, clock, days_name
from cruise_planner.transit.timetable import Departures
from cruise_planner.units import DAY_S, Unit, digits

_MOST_STREETS, _MOST_DISTRICTS = 4, 3
_NEARLY_ALL = 0.95
_DISTRICT_M = 1000.0  # a zone further than this from a district's name is in none
_LEAST_DISTRICT_SHARE = 0.03  # of the minutes saved


def paragraph(sentences: Iterable[str]) -> str:
    return "".join(text if text.endswith("。") else f"{text} " for text in sentences).rstrip()


def changed_trips(proposal: Proposal) -> pd.DataFrame:
    """The trips between key places, the largest `saved_min` first. It is infinite where there was no way."""
    trips = proposal.option.rows_of("key_trips")
    if not len(trips):
        return trips
    # Of the whole minutes that are shown, so that a reader's own subtraction agrees.
    before, after = (trips[key].astype(float).fillna(np.inf) for key in ("today_min", "proposal_min"))
    saved_min = (before.round() - after.round()).where((before - after).abs() >= HELPED_MIN, 0)
    return trips.assign(saved_min=saved_min).sort_values("saved_min", ascending=False, kind="stable")


class Statement:
    def __init__(self, proposal: Proposal) -> None:
        self.proposal, self.plan, self.option = proposal, proposal.plan, proposal.option
        self.figures = self.option.figures
        self.service = service_of(self.plan)
        self.units = units_of(self.plan)

    def warnings(self) -> Iterator[str]:
        if self.figures.get("stops", 2) < 2:
            yield tr("It has fewer than two stops, so nobody can ride it.")
        elif self.figures.get("helps_few"):
            yield tr(
                "Hardly anyone gains from it: very few trips get quicker than on foot or by other buses."
            )
        elif few := helps_few_text(pd.DataFrame(self.option.rows), [one.label for one in self.option.looks]):
            yield few
        if moves := self.figures.get("illegal_moves"):
            text = tr("By the map, this bus may not drive all of it. Spots to check: {count}.")
            yield text.format(count=digits(moves))

    def course(self) -> Iterator[str]:
        """Where it runs and how often."""
        mains, routes = self.option.mains, self.proposal.routes
        if len(mains) > 1:
            text = tr("It has {count} routes, which are {length} long in all.")
            yield text.format(count=len(mains), length=self._length(sum(row["length_m"] for row in mains)))
        else:
            yield from self._route()
        if len(routes) > len(mains):
            is_all = len(routes) == 2 * len(mains)
            yield tr("Buses run in both directions.") if is_all else tr("Part of it runs in both directions.")
        elif all(route.comes_back for route in routes) and not self.option.is_today:
            yield tr("Buses run in both directions.")
        elif all(route.closed for route in routes) and not self.option.is_today:
            driven_m, again_m = (sum(row.get(key, 0) for row in mains) for key in ("length_m", "repeated_m"))
            yield (
                tr("Most of the way, buses go out and back along the same streets.")
                if 2 * again_m > driven_m / 2
                else tr("Buses go round in one direction.")
            )
        yield from self._hours()

    def streets_and_stops(self) -> Iterator[str]:
        lengths = Counter[str]()  # in driving order
        for step in self.option.rows_of("route_steps").to_dict("records"):
            lengths[plain_text(step.get("name"))] += step.get("length_m", 0)
        del lengths[""]
        if longest := dict(lengths.most_common(_MOST_STREETS)):
            yield tr("It runs along {streets}.").format(streets=listed([s for s in lengths if s in longest]))
        if (stops := self.figures.get("stops", 0)) >= 2 and "existing_stops" in self.figures:
            existing = self.figures["existing_stops"]
            if not existing:
                text = tr("It has {stops} stops, none of which is on the map yet.")
            elif existing >= stops:
                text = tr("It has {stops} stops, all of which exist already.")
            else:
                text = tr("It has {stops} stops: {existing} existing and {new} new.")
            yield text.format(stops=digits(stops), existing=digits(existing), new=digits(stops - existing))

    def standing(self) -> Iterator[str]:
        """Among the options, and why it is the one that is put forward."""
        proposal, key = self.proposal, self.proposal.ground
        if not proposal.alternatives:
            return
        count, rival = len(proposal.options), max(proposal.alternatives, key=lambda o: o.figures.get(key, 0))
        lead = np.sign(self.figures.get(key, 0) - rival.figures.get(key, 0))
        if self.plan.proposed:
            yield tr("It was chosen from {count} options.").format(count=count)
        else:
            yield tr("No choice has been made yet, so this is the first-ranked of {count} options.").format(
                count=count
            )
        verdicts = {
            ("minutes_saved", 1): tr("Of them all, it saves the most travel time."),
            ("minutes_saved", 0): tr("None of the others saves more travel time."),
            ("minutes_saved", -1): tr("Another, {rival}, saves more travel time."),
            ("pois_walk", 1): tr("Of them all, it has the most places within a walk of its stops."),
            ("pois_walk", 0): tr("None of the others has more places within a walk of its stops."),
            ("pois_walk", -1): tr("Another, {rival}, has more places within a walk of its stops."),
        }
        if key:
            yield verdicts[key, lead].format(rival=rival.name)

    def gains(self) -> Iterator[str]:
        yield from self._trips()
        if "riders_day" in self.figures and self.figures.get("trips_helped", 0) >= 1:
            low, high = self.figures["riders_day_low"], self.figures["riders_day_high"]
            if high < 2:
                yield tr("At most one or two people a day might ride.")
            elif low < 1:
                yield tr("Up to {high} of these trips a day might be made on it.").format(high=about(high))
            else:
                text = tr("Roughly {low} to {high} of these trips a day might be made on it.")
                yield text.format(low=about(low), high=about(high))
        if not self.figures.get("helps_few") and (districts := self._districts()):
            yield tr("The gain per trip is largest around {districts}.").format(districts=listed(districts))

    def costs(self) -> Iterator[str]:
        figures, units = self.figures, self.units
        if "vehicles" not in figures:
            return
        count = figures["vehicles"]
        yield (
            tr("It needs one bus.")
            if count == 1
            else tr("It needs {count} buses.").format(count=digits(count))
        )
        if figures.keys() >= {"revenue_hours_year", "revenue_km_year"}:
            yield tr("A year's service is {hours} bus hours and {distance}.").format(
                hours=digits(figures["revenue_hours_year"]),
                distance=units.text(figures["revenue_km_year"], Unit.KM, 0),
            )
        if "cost_year" not in figures:
            yield tr("No cost per hour or distance was given, so it has no price yet.")
            return
        cost = units.text(figures["cost_year"], Unit.MONEY, 0)
        yield tr("At the rates given, that costs {cost} a year.").format(cost=cost)
        if figures.get("riders_day", 0) >= 1 and "cost_per_rider" in figures:
            cost = units.text(figures["cost_per_rider"], Unit.MONEY, 2)
            yield tr("That is {cost} a ride, by the middle estimate of riders.").format(cost=cost)
        yield tr("Income from fares and the cost of building stops are not counted.")

    def against_today(self) -> Iterator[str]:
        today, has_service = self.proposal.today, bool(self.plan.settings.get("existing_service"))
        if today:
            yield tr("It is compared with what runs today: {lines}.").format(lines=today.name)
            yield tr("Places served only by the proposal: {won}; only by {lines}: {lost}.").format(
                won=digits(len(self.option.places - today.places)),
                lines=today.name,
                lost=digits(len(today.places - self.option.places)),
            )
            if "minutes_saved" in today.figures:
                yield tr("Each is measured without the other, so some of its gains may exist today.")
        elif self.option.is_today:
            yield tr("These are the figures of a timetable as it stands, and not of a change to it.")
        elif "minutes_saved" not in self.figures:
            yield tr("This plan holds no travel times to compare with today's.")
        elif has_service:
            yield tr("It would run in addition to today's buses, and only what it adds is counted.")
        if "minutes_saved" in self.figures and not has_service:
            yield tr(
                "No other buses were given, so its gains are against walking alone. "
                "Where buses run already, they are likely to be smaller."
            )
        yield from self._key_trips(has_buses=has_service or bool(today))

    def doubts(self) -> Iterator[str]:
        figures, settings = self.figures, self.plan.settings
        if "riders_day" not in figures:
            yield tr("Riders cannot be estimated from these data, and reach is not a ridership forecast.")
        elif self.service.observed_riders:
            yield tr("Riders are scaled to a count of today's, but are not a ridership forecast.")
        else:
            yield tr("Riders are a rough estimate that no count backs, and not a ridership forecast.")
        if "homes_share_walk" in figures and not settings.get("homes"):
            yield tr("Where people live is estimated from the map, and not taken from a census.")
        if "trips_helped" in figures and not settings.get("trips"):
            yield tr("Trips are modelled from homes and places, and not surveyed.")
        if settings.get("existing_service") or "poorly_served_walk" in figures:
            yield tr("Of today's buses, only those in the given data count. Others could lessen the gains.")
        if "run_min" in self.option.rows[0] and not figures.get("timetabled"):
            yield from self._pace()
        if self.option.is_today:
            return
        if any(route.comes_back for route in self.proposal.routes):
            yield tr("The way back is taken to be as long and as slow. Its streets have not been planned.")
        new = figures.get("stops", 0) - figures.get("existing_stops", 0)
        checks = [
            (tr("one new stop") if new == 1 else tr("{count} new stops"), new),
            (
                tr("one sharp turn") if figures.get("sharp_turns") == 1 else tr("{count} sharp turns"),
                figures.get("sharp_turns", 0),
            ),
        ]
        if items := [text.format(count=digits(count)) for text, count in checks if count > 0]:
            yield tr("A visit on site must confirm {items}.").format(items=listed(items))

    def _route(self) -> Iterator[str]:
        route = self.proposal.routes[0]
        names = [plain_text(name) for name in route.stops.get("name", ())]
        ends = {"start": names[0], "end": names[-1]} if len(names) > 1 and names[0] and names[-1] else {}
        if route.closed:
            text = (
                tr("It is a loop of {length} that starts at {start}.")
                if ends
                else tr("It is a loop of {length}.")
            )
        else:
            text = (
                tr("It is a line of {length} from {start} to {end}.")
                if ends
                else tr("It is a line of {length}.")
            )
        yield text.format(length=self._length(route.figures["length_m"]), **ends)
        if pd.notna(run_min := route.figures.get("run_min", np.nan)):
            text = tr("A lap takes {time}.") if route.closed else tr("The journey takes {time}.")
            yield text.format(time=self._minutes(run_min))

    def _hours(self) -> Iterator[str]:
        by_days: dict[Days, list[Departures]] = {}
        routes = [route for route in self.proposal.routes if len(route.stops) > 1]
        for kind in (kind for route in routes for kind in route.timetable.kinds if len(kind)):
            by_days.setdefault(kind.days, []).append(kind)
        if any(route.is_from_feed for route in routes):  # each line may have days of its own
            times_s = np.concatenate([route.timetable.day.leaves_s for route in routes])
            text = tr("Departures on the day that was read: {count}, from {first} to {last}.")
            yield text.format(count=digits(len(times_s)), **_first_and_last(times_s))
            return
        for days, kinds in by_days.items():
            times_s = np.concatenate([kind.leaves_s for kind in kinds])
            headways = np.concatenate([kind.headway_min for kind in kinds])
            span = dict.fromkeys(
                self.units.number(end, Unit.MINUTES) for end in (min(headways), max(headways))
            )
            if times_s.min() == times_s.max():
                text = tr("A bus leaves at {first}, {days}.")
            else:
                text = tr("A bus leaves every {headway} min between {first} and {last}, {days}.")
            yield text.format(
                days=tr("every day") if len(days) == len(DAY_NAMES) else days_name(days),
                headway="–".join(span),
                **_first_and_last(times_s),
            )

    def reach(self) -> Iterator[str]:
        figures, walk = self.figures, self.units.short(self.service.walk_m)
        share = figures.get("homes_share_walk")
        if share == 0:
            yield tr("No homes lie within a {walk} walk of a stop.").format(walk=walk)
        elif figures.get("residents_walk", 0) >= 2 and share:
            text = tr(
                "About {count} people live within a {walk} walk of a stop, {share} of those in the area."
            )
            yield text.format(count=about(figures["residents_walk"]), walk=walk, share=self._share(share))
            if (poorly := figures.get("poorly_served_walk", 0)) >= 2:
                text = (
                    tr("By the timetables given, nearly all have fewer than {buses} buses an hour nearby.")
                    if poorly >= _NEARLY_ALL * figures["residents_walk"]
                    else tr(
                        "By the timetables given, about {count} have fewer than {buses} buses an hour nearby."
                    )
                )
                yield text.format(count=about(poorly), buses=FEW_BUSES_AN_HOUR)
        elif share:
            text = tr("Of the homes in the area, {share} lie within a {walk} walk of a stop.")
            yield text.format(walk=walk, share=self._share(share))
        if "pois_walk" not in figures:
            return
        counted = {
            "hospitals_walk": (tr("one hospital"), tr("{count} hospitals")),
            "schools_walk": (tr("one school"), tr("{count} schools")),
            "stations_walk": (tr("one rail or bus station"), tr("{count} rail or bus stations")),
            "jobs_walk": (tr("one job"), tr("{count} jobs")),
            "pois_walk": (tr("one place"), tr("{count} places")),
        }
        parts = {
            key: texts[count != 1].format(count=digits(count))
            for key, texts in counted.items()
            if (count := round(figures.get(key, 0)))
        }
        places, jobs = parts.pop("pois_walk", ""), parts.pop("jobs_walk", "")
        if not places:
            yield tr("No shop, school or other place on the map is within a walk of a stop.")
        elif parts:
            text = tr("It brings {places} within a walk of a stop, with {kinds} among them.")
            yield text.format(places=places, kinds=listed([*parts.values()]))
        else:
            yield tr("It brings {places} within a walk of a stop.").format(places=places)
        if jobs:
            yield tr("It also reaches {jobs}.").format(jobs=jobs)

    def _trips(self) -> Iterator[str]:
        if (helped := self.figures.get("trips_helped")) is None:
            return
        if helped < 2:
            yield tr("It makes next to no trips quicker.")
            return
        if self.plan.has_head_count:
            text = tr("It offers a quicker way than walking or other buses for about {count} trips a day.")
        else:
            text = tr("It offers a quicker way than walking or other buses for {count} in 10,000 trips.")
        yield text.format(count=about(helped))
        saved = self._minutes(self.figures["saved_per_trip_min"])
        yield tr("On average it saves them {time}.").format(time=saved)

    def _districts(self) -> list[str]:
        zones, districts = self.option.rows_of("gains"), self.plan.layers.get("backdrop_districts")
        if districts is None or not len(zones):
            return []
        flat = self.proposal.routes[0].flat
        zone, district = shapely.STRtree(flat(districts)).query_nearest(
            shapely.centroid(flat(zones)), _DISTRICT_M, all_matches=False
        )
        sums = pd.DataFrame(
            {"saved": zones["minutes_saved"], "trips": zones["minutes_saved"] / zones["saved_per_trip_min"]}
        )
        sums = sums.iloc[zone].groupby(districts["name"].to_numpy()[district]).sum()
        sums = sums[sums["saved"] >= _LEAST_DISTRICT_SHARE * zones["minutes_saved"].sum()]
        return list(map(plain_text, (sums["saved"] / sums["trips"]).nlargest(_MOST_DISTRICTS).index))

    def _key_trips(self, *, has_buses: bool) -> Iterator[str]:
        if not len(trips := changed_trips(self.proposal)):
            return
        quicker, slower = trips[trips["saved_min"] > 0], trips[trips["saved_min"] < 0]
        if not len(quicker) and not len(slower):
            text = tr("None of the {count} journeys between key places changes by as much as a minute.")
        elif len(slower):
            text = tr("Journeys between key places that get quicker: {quicker} of {count}. Slower: {slower}.")
        else:
            text = tr("It speeds up {quicker} of the {count} journeys between key places, and slows none.")
        yield text.format(count=len(trips), quicker=len(quicker), slower=len(slower))
        gain = (
            tr("The largest gain is from {start} to {end}: {after}, against {before} today.")
            if has_buses
            else tr("The largest gain is from {start} to {end}: {after}, against {before} on foot.")
        )
        loss = tr("The largest loss is from {start} to {end}: {after}, against {before} today.")
        for text, some in ((gain, quicker), (loss, slower[::-1])):
            for trip in some[np.isfinite(some["saved_min"])].head(1).itertuples():
                yield text.format(
                    start=plain_text(trip.from_name),
                    end=plain_text(trip.to_name),
                    after=self._minutes(trip.proposal_min),
                    before=self._minutes(trip.today_min),
                )

    def _pace(self) -> Iterator[str]:
        if self.service.commercial_speed_kmh is not None:
            yield tr("Run times follow one average speed, and have not been driven.")
        elif "fitted_service" in self.plan.settings:
            yield tr("Run times are fitted to today's timetables, and have not been driven.")
        else:
            yield tr("Run times rest on assumed speeds, and have not been driven.")
        buses, margin = self.figures.get("vehicles"), self.units.text(RUN_TIME_MARGIN, Unit.SHARE)
        if buses and (needed := self.figures.get("vehicles_slower")):
            if needed > buses:
                text = tr("If runs take {margin} longer, the same service needs {count} buses.")
            else:
                text = tr("If runs take {margin} longer, it still needs no further bus.")
            yield text.format(margin=margin, count=digits(needed))

    def _length(self, length_m: float) -> str:
        return self.units.long(length_m, 1) if length_m >= 1000 else self.units.short(length_m)

    def _minutes(self, minutes: float) -> str:
        return self.units.text(minutes, Unit.MINUTES, int(minutes < 1))

    def _share(self, share: float) -> str:
        return tr("under 1%") if share < 0.01 else self.units.text(share, Unit.SHARE, 0)


def _first_and_last(times_s: Floats) -> dict[str, str]:
    """As on a clock: only a timetable explains 26:30."""
    return {"first": clock(times_s.min() % DAY_S), "last": clock(times_s.max() % DAY_S)}

"""Times a day in the compiled simulator of RidePy. simulate.py runs this in a Python that has it."""

import json
import sys
import time

from ridepy.data_structures_cython import TransportationRequest
from ridepy.fleet_state import SlowSimpleFleetState
from ridepy.util.dispatchers_cython import BruteForceTotalTravelTimeMinimizingDispatcher
from ridepy.util.spaces_cython import Graph
from ridepy.vehicle_state_cython import VehicleState

if __name__ == "__main__":
    day, start = json.load(sys.stdin), time.process_time()
    space = Graph(day["nodes"], [tuple(edge) for edge in day["edges"]], day["seconds"])
    fleet = SlowSimpleFleetState(
        initial_locations=dict.fromkeys(range(day["buses"]), day["requests"][0]["origin"]),
        vehicle_state_class=VehicleState,
        space=space,
        dispatcher=BruteForceTotalTravelTimeMinimizingDispatcher(space.loc_type),
        seat_capacities=day["seats"],
    )
    events = fleet.simulate(TransportationRequest(**request) for request in day["requests"])
    served = sum(event["event_type"] == "DeliveryEvent" for event in events)
    print(json.dumps([time.process_time() - start, served]))

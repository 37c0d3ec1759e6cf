"""The rest of a bus's day: booked pickups and refuelling."""

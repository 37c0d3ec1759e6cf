import pytest

from cruise_planner import InputError, ServiceSettings
from cruise_planner.transit.ridership import full_days_a_week, share_in_service
from cruise_planner.transit.service_week import week_lines

PEAKS = (
    "Mon–Fri 06:00–07:00 every 15 min, 07:00–09:00 every 10 min, 09:00–22:00 every 15 min; "
    "Sat 08:00–18:00 every 30 min; Sun no buses"
)


def read(text, **settings):
    return "; ".join(week_lines(ServiceSettings(headways=text, **settings).week()))


@pytest.mark.parametrize(
    "text",
    [
        "Mon-Fri 06:00-22:00 every 15, 07:00-09:00 every 10; Sat 08:00-18:00 every 30",
        "Saturday: 8am to 6pm every 30 minutes\nWEEKDAYS 7–9 every 10 min.; Monday to Friday",
        "Mo-Fr 0600-2200 every 15; 7.00-9.00 every 10; Sa from 8:00 to 18:00 every 0.5 h;",
        "Mon, Tue, Wed, Thurs & Fri 6-7, 9-22 every 15, 7-9 every 10, Sat 8-18 every 30",
        "周一至周五 6:00-22:00 每15分钟，7:00-9:00 每10分钟一班；星期六 ８：００－１８：００ 每30分钟",
        "Mon-Sat; Mon-Fri 7-9 every 10; Sat 6-8, 18-22 none; Sat 8-18 every 30",
        PEAKS,
    ],
)
def test_periods_mean_the_same_however_they_are_typed(text):
    assert read(text) == PEAKS


@pytest.mark.parametrize(
    ("text", "week"),
    [
        ("", "Mon–Sat 06:00–22:00 every 15 min; Sun no buses"),
        ("7-9 every 5", "Mon–Sat 07:00–09:00 every 5 min; Sun no buses"),
        ("daily 5-23; Sun hourly", "Mon–Sat 05:00–23:00 every 15 min; Sun 05:00–23:00 every 60 min"),
        ("daily 5-23; Tue none", "Mon, Wed–Sun 05:00–23:00 every 15 min; Tue no buses"),
        ("Fri-Mon 22:00-02:00", "Mon, Fri–Sun 22:00–26:00 every 15 min; Tue–Thu no buses"),
        ("daily 18:00-01:00, 01:00-03:00", "Daily 18:00–27:00 every 15 min"),
        (
            "daily 18:00-01:00 every 15; 0:00-1:00 hourly",
            "Daily 18:00–24:00 every 15 min, 24:00–25:00 every 60 min",
        ),
        ("daily 0-24 every 15; 0-5 hourly", "Daily 00:00–05:00 every 60 min, 05:00–24:00 every 15 min"),
        ("daily 6-12 every 20; 10-14 every 20", "Daily 06:00–14:00 every 20 min"),
    ],
)
def test_what_a_period_leaves_out_comes_from_the_others_or_the_settings(text, week):
    assert read(text, days_per_week=6) == week


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("7-10 every 10; 9-12 every 20", '"7-10 every 10" and "9-12 every 20" overlap'),
        ("Mon-Wed every 10; Wed-Fri every 20", "overlap"),
        ("Fri 22:00-07:00; Sat 06:00-22:00", "Fri's service lasts until 07:00"),
        ("Sun 22:00-07:00; Mon 06:00-22:00", "Sun's service lasts until 07:00"),
        ("Mon-Fri 7-9 every 0", "from 1 to 240"),
        ("daily none", "no bus running"),
        ("Mon-Fri 9-5", "not a clear period"),
        ("Mon-Fri 07:00 every 10", "not a clear period"),
        ("Mon-Fri 07:00-09:00 10", "not a clear period"),
        ("every 10 Mon-Fri 7-9", "not a clear period"),
        ("every 7,5", "not a clear period"),
        ("daily, Mon-Fri 7-9 every 10", "not a clear period"),
        ("6-22, 7-9 every 10", "not a clear period"),
        ("Holidays {0} every 30", '"Holidays {0} every 30" is not'),
        ("Mon;" * 600, "longer than"),
        (["Mon-Fri"], "one text"),
    ],
)
def test_unclear_periods_are_refused_with_the_cause(text, cause):
    with pytest.raises(InputError) as raised:
        read(text)
    assert raised.value.setting == "headways"
    assert cause in str(raised.value)


def test_trips_count_within_a_weekdays_periods_and_a_year_counts_each_day_by_its_own():
    service = ServiceSettings(headways="Sun 6-22 every 5; Mon-Fri 7-9, 16-18 every 10")
    assert share_in_service(service) == pytest.approx((7 + 9 + 8 + 8) / 100)
    assert full_days_a_week(service) == pytest.approx(5 + 95 / 32)
    assert service.peak_headway_min == 5

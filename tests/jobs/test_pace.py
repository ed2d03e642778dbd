from app.jobs.pace import Pace


def left_after(*samples):
    """Each sample is a second and a fraction."""
    seconds = iter(second for second, _ in samples)
    pace = Pace(lambda: next(seconds))
    for _, fraction in samples:
        pace.add(fraction)
    return pace.seconds_left()


def test_time_left_goes_by_the_pace_so_far():
    assert left_after((0, 0), (10, 0.1), (20, 0.2)) == 80


def test_nothing_is_said_until_there_is_a_pace():
    assert left_after((0, 0), (1, 0.1)) is None
    assert left_after((0, 0.5), (10, 0.6), (11, 0.1)) is None


def test_what_a_resumed_pass_races_through_does_not_count():
    assert left_after((0, 0), (1, 0.4), (2, 0.8), (10, 0.9)) == 10

"""The figures of cluster and crossover trials."""

from functools import partial

import numpy as np

import betweenarms as ba


def _pressure(s):
    return ba.Continuous(s.label("Pressure"), outcome="pressure", unit="mmHg", better="lower")


def clusters(s):
    frame = s.frame.assign(site=s.frame.arm + (s.frame.groupby("arm").cumcount() % 3).astype(str))
    trial = ba.Trial(frame, arm="arm", control=s.names[0], cluster="site")
    return partial(ba.clusters, trial.compare_each(_pressure(s)))


def paired(s):
    patient, period = np.divmod(np.arange(s.patients), 2)
    frame = s.frame.assign(id=patient, period=period, arm=np.array(s.names)[(patient + period) % 2])
    trial = ba.Trial(frame, id="id", arm="arm", control=s.names[0], period="period")
    return partial(ba.paired, trial.compare(_pressure(s)))


CASES = [clusters, paired]

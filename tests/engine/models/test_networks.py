from collections import defaultdict

import numpy as np
import pytest
import torch

from crestline.analysis import training
from crestline.jobs import Job
from crestline.models.neural.descent import BpNet, Checkpoint, LstmNet, descend, outputs
from crestline.models.neural.published import lstm, ssa_lstm
from crestline.models.part import TrainingPart
from crestline.presentation import paper_charts
from crestline.settings.recipe import PRESETS, Recipe
from engine.sites import assert_same, record, small_site, tiny_recipe

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(30, 4, 3)).astype(np.float32), RNG.normal(size=30).astype(np.float32)


def start(net, count=1):
    return Checkpoint.at(np.random.default_rng(1).uniform(-net.bounds, net.bounds, (count, len(net.bounds))))


@pytest.mark.parametrize("net", [LstmNet(3, 5, 4), BpNet(12, (6, 3))])
def test_stopping_and_going_on_gives_the_same_weights(net):
    def train(state, until):
        return descend(net, state, X, Y, rate=0.01, batch=7, until=until, seed=3)

    whole = train(start(net, 2), 6)
    assert_same(train(train(start(net, 2), 2), 6), whole)
    assert not np.allclose(whole.weights, start(net, 2).weights)


def test_the_lstm_trains_as_torchs_own_layers_do():
    net = LstmNet(3, 5, 4)
    first, second, head = torch.nn.LSTM(3, 5), torch.nn.LSTM(5, 4), torch.nn.Linear(4, 1)
    parameters = [*first.parameters(), *second.parameters(), *head.parameters()]
    torch.nn.utils.vector_to_parameters(torch.tensor(start(net).weights[0]), parameters)
    moments = [(torch.zeros_like(p), torch.zeros_like(p)) for p in parameters]
    for step in range(1, 5):
        loss = ((head(second(first(torch.tensor(X).transpose(0, 1))[0])[0][-1])[:, 0] - torch.tensor(Y)) ** 2).mean()
        for p, gradient, (m, v) in zip(parameters, torch.autograd.grad(loss, parameters), moments, strict=True):
            m += 0.1 * (gradient - m)
            v += 0.001 * (gradient**2 - v)
            p.data -= 0.01 * m / (1 - 0.9**step) / ((v / (1 - 0.999**step)).sqrt() + 1e-8)
    expected = torch.nn.utils.parameters_to_vector(parameters).detach().numpy()
    np.testing.assert_allclose(
        descend(net, start(net), X, Y, rate=0.01, batch=len(Y), until=4, seed=0).weights[0], expected, atol=1e-4
    )


def test_a_swarm_evaluated_at_once_equals_its_particles_one_by_one():
    net = BpNet(12, (5,))
    swarm = start(net, 7).weights
    expected = [np.tanh(X.reshape(30, 12) @ w[:60].reshape(5, 12).T + w[60:65]) @ w[65:70] + w[70] for w in swarm]
    np.testing.assert_allclose(outputs(net, swarm, X), expected, atol=1e-5)


def test_the_published_search_makes_220_proposals_and_trains_each_distinct_one_once(monkeypatch):
    proposed, stretches, told = [], defaultdict(list), []
    objective = ssa_lstm._Objective.__call__

    def counting(self, positions):
        proposed.extend(map(ssa_lstm.settings_at, positions))
        return objective(self, positions)

    def advancing(validation, trial, thresholds):
        def noting(net, state, x, y, *, batch, until, **rest):
            stretches[trial.settings].append((state.epochs, until))
            return descend(net, state, x, y, batch=80, until=until, **rest)

        monkeypatch.setattr(lstm, "descend", noting)
        return lstm.advance(validation, trial, thresholds)

    monkeypatch.setattr(ssa_lstm._Objective, "__call__", counting)
    monkeypatch.setattr(ssa_lstm, "_advance", advancing)
    # The schedule is under test, not the networks, so each candidate stands in as a small one.
    monkeypatch.setattr(lstm, "_net", lambda samples, s: BpNet(samples.x[0].size, (1 + s.units1 // 40,)))
    part = TrainingPart.of(record(small_site("pit")), Recipe().changed(PRESETS["paper"]))
    chosen, search = ssa_lstm.search(part, Job(told.append))

    assert len(proposed) == search.proposals == 220
    assert set(stretches) == set(proposed) and search.trained == len(stretches) > 100
    for settings, spans in stretches.items():
        assert spans[0] == (0, 5)
        assert [begin for begin, _ in spans[1:]] == [end for _, end in spans[:-1]]
        assert spans[-1][1] <= settings.epochs
    values = np.array([list(settings.model_dump().values()) for settings in proposed])
    assert np.all((values >= [0.001, 50, 1, 20, 20]) & (values <= [0.01, 200, 80, 200, 200]))
    assert 0 < sum(len(spans) > 1 for spans in stretches.values()) < 60
    assert len(told) == len(search.errors) == 11 and list(search.errors) == sorted(search.errors, reverse=True)
    assert search.best == chosen.model_dump()


def test_the_comparison_averages_repeated_searches_and_keeps_each_runs_convergence():
    site = small_site("dam")
    result = training.run(site, tiny_recipe("comparison", **{"flock.size": 4})).results[0]
    searched = result.models["ssa-lstm"]
    assert len({tuple(optimum.values()) for optimum in searched.search.optima}) == 3
    for name, trained in searched.chosen.items():
        assert trained == pytest.approx(np.mean([one[name] for one in searched.search.optima]), rel=0.01, abs=0.5)
    assert [result.models[name].convergence.shape for name in ("mpso-bp", "pso-bp", "bp")] == [(3, 7), (3, 7), (3, 4)]
    (fits,) = paper_charts.network_charts(site.points[0], result)
    assert [trace.label for trace in fits.panels[0].traces] == ["Observed", "SSA-LSTM", "LSTM", "BP"]
    (convergence,) = paper_charts.training_charts(result)
    (axes,) = convergence.panels
    assert [(trace.label, trace.x[-1]) for trace in axes.traces[::2]] == [("MPSO-BP", 4), ("PSO-BP", 4), ("BP", 4)]

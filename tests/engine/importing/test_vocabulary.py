"""Loads are known by their headings in six languages, and by the user's own words."""

from datetime import date, timedelta

import pytest

from crestline.site import Kind, Role

LOADS = [Role.LEVEL, Role.TAILWATER, Role.TEMPERATURE, Role.RAINFALL]


def table(headings):
    columns = range(1, len(headings))
    days = [date(2021, 10, 13) + timedelta(k) for k in range(8)]
    return [headings, *([day, *(10 * c + (k + c) ** 3 % 13 / 4 for c in columns)] for k, day in enumerate(days))]


def roles(site):
    return [load.role for load in site.loads], [point.label for point in site.points]


@pytest.mark.parametrize("file", ["site.csv", "site.xlsx"])
@pytest.mark.parametrize(
    "headings",
    [
        "Date du relevé|Cote de la retenue (m)|Niveau aval (m)|Température de l'air (°C)|Pluviométrie (mm)",
        "Date|Niveau du plan d’eau (m NGF)|Cote aval (m NGF)|Temp. moyenne|Précipitations journalières",
        "Data da leitura|Nível do reservatório (m)|Nível de jusante (m)|Temperatura do ar (ºC)|Precipitação (mm)",
        "Data|N.A. montante (m)|N.A. jusante (m)|Temperatura média|Chuva diária",
        "Fecha|Cota del embalse (m)|Nivel aguas abajo (m)|Temperatura ambiente (°C)|Precipitación (mm)",
        "Fecha de lectura|Nivel de embalse (msnm)|Cota aguas abajo (m.s.n.m.)|TEMPERATURA|Lluvia (l/m2)",
        "Messdatum|Stauhöhe [m]|Unterwasserpegel [m]|Lufttemperatur [°C]|Niederschlag [mm]",
        "Datum|Stauspiegel [m ü. M.]|Unterwasser (m ü. NN)|Außentemperatur|Niederschlagshöhe",
        "date|reservoir_level|tailwater_level|air_temp|precip_mm",
    ],
)
def test_loads_in_other_languages(write, read, headings, file):
    site = read(write(table([*headings.split("|"), "PD1 (mm)"]), file)).site
    assert roles(site) == (LOADS, ["PD1"]) and site.kind == Kind.DAM


@pytest.mark.parametrize(
    "pair", ["temp_min|temp_max", "Tmin|Tmax", "Température min|Température max", "最低气温|最高气温"]
)
def test_the_days_extremes_are_temperatures_unless_its_mean_is_given(write, read, pair):
    headings = ["Date", "PD1", *pair.split("|")]
    assert roles(read(write(table(headings))).site) == ([Role.TEMPERATURE] * 2, ["PD1"])
    site = read(write(table([*headings, "temp_mean"]))).site
    assert roles(site) == ([Role.OTHER, Role.OTHER, Role.TEMPERATURE], ["PD1"])


@pytest.mark.parametrize("name", ["Tassement aval", "Recalque montante", "Junta embalse", "Regenrinne", "Niveau 2"])
def test_a_point_that_shares_a_word_with_a_load_stays_a_point(write, read, name):
    assert roles(read(write(table(["Date", f"{name} (mm)", "PD1 (mm)"]))).site) == ([], [name, "PD1"])


def test_the_users_own_words(write, read):
    path = write(table(["Date", "Quota invaso (m)", "Pioggia (mm)", "PD1 (mm)"]))
    assert roles(read(path).site) == ([], ["Quota invaso", "Pioggia", "PD1"])
    site = read(path, words={"level": ["QUOTA_INVASO"], "rainfall": ["neve", "pioggia"]}).site
    assert roles(site) == ([Role.LEVEL, Role.RAINFALL], ["PD1"]) and site.kind == Kind.DAM

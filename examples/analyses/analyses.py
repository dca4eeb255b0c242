"""The analyses of main.go in pandas: analyses.py DIR NAME."""

import sys

import pandas as pd

folder, name = sys.argv[1:]


def read(file, **options):
    return pd.read_csv(f"{folder}/{file}.csv", **options)


def joins():
    """Bird strikes for each airport of a state, which the airport's nearest postal code by latitude tells."""
    strikes, airports, zips, planes = read("birdstrikes"), read("nyc_airports"), read("zipcodes"), read("nyc_planes")
    airports["key"] = airports.name.str.upper().str.replace(r"\s+(INTL|AIRPORT|AFB)$", "", regex=True)
    strikes["key"] = strikes["Airport Name"].str.replace(r"\s+(INTL|ARPT|AIRPORT)\b.*$", "", regex=True)
    strikes["model"] = strikes["Aircraft Make Model"].str.extract(r"(\d{3})", expand=False)
    seats = planes.assign(model=planes.model.str.extract(r"(\d{3})", expand=False)).groupby("model").seats.median()
    df = strikes.merge(airports.drop_duplicates("key"), on="key", how="left", indicator=True, validate="m:1")
    df = df[df._merge == "both"].join(seats, on="model")
    per = df.groupby(["faa", "lat", "lon"], as_index=False).agg(strikes=("key", "size"), cost=("Cost Total $", "sum"), seats=("seats", "mean"))
    per["band"], zips["band"] = per.lon.round(), zips.longitude.round()
    zips = zips.dropna(subset=["latitude"]).sort_values("latitude", kind="stable")[["band", "latitude", "state"]]
    per = pd.merge_asof(per.sort_values("lat"), zips, left_on="lat", right_on="latitude", by="band", direction="nearest")
    per["share"] = per.strikes / per.groupby("state").strikes.transform("sum")
    return per.nlargest(15, "strikes").set_index("faa")[["state", "strikes", "cost", "seats", "share"]]


def series():
    """Each airport's monthly weather in local time, with its heat waves and sharpest changes."""
    df = read("nyc_weather")
    df["at"] = pd.to_datetime(df.time_hour, utc=True).dt.tz_convert("America/New_York")
    df["temp"] = (df.groupby("origin").temp.ffill() - 32) / 1.8
    daily = df.set_index("at").groupby("origin").resample("D").agg({"temp": "max", "precip": "sum", "pressure": "mean"}).reset_index()
    by = daily.groupby("origin")
    daily["week"] = by.temp.transform(lambda t: t.rolling(7, min_periods=4, center=True).mean())
    daily["trend"] = by.temp.transform(lambda t: t.ewm(span=14).mean())
    daily["drop"] = by.pressure.transform(lambda p: p.interpolate().diff())
    daily["hot"] = by.temp.transform(lambda t: t.rolling(3).min()) > 30
    daily["month"] = daily["at"].dt.strftime("%Y-%m")
    out = daily.groupby(["origin", "month"]).agg(
        week=("week", "max"), trend=("trend", "last"), drop=("drop", "min"), hot=("hot", "sum"), rain=("precip", "sum"))
    out["change"] = out.groupby("origin").rain.pct_change()
    return out.loc[["JFK", "EWR"]]


def reshaping():
    """The ten commonest subjects of Bob Ross's paintings, as their share of each era's episodes."""
    df = read("bob_ross_elements")
    df["era"] = pd.cut(df.EPISODE.str[1:3].astype(int), [0, 10, 20, 31], labels=["early", "middle", "late"])
    long = df.drop(columns=df.filter(like="FRAME").columns).melt(id_vars=["EPISODE", "TITLE", "era"], var_name="subject", value_name="shown")
    top = long.groupby("subject").shown.sum().nlargest(10)
    wide = long[long.subject.isin(top.index)].pivot_table(index="subject", columns="era", values="shown", margins=True)
    wide = wide.drop(index="All").sort_values("All", ascending=False, kind="stable")
    relative = wide.div(wide.All, axis=0).drop(columns="All").add_suffix("_relative")
    return pd.concat([wide, relative], axis=1).rename(index=str.lower).T.rename_axis("measure")


globals()[name]().to_csv(sys.stdout, float_format="%.4f")

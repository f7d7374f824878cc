"""Saves one signal as each format's own library, or a common program, would."""

import datetime
from functools import partial

import h5py
import nptdms
import numpy as np
import openpyxl
import pandas as pd
import pyuff
import scipy.io
import scipy.io.wavfile
import soundfile

RATE = 12_000


def vibration(count=3000, seed=0):
    return np.random.default_rng(seed).standard_normal(count).astype(np.float32)


def times(x):
    return np.arange(len(x)) / RATE


def frame(x):
    return pd.DataFrame({"time": times(x), "acc": x.astype(float)})


def text(line, header="", footer="", comma=False, newline="\n", encoding="utf-8"):
    """`line` is a template over the row `i`, the time `t` in seconds and `ms`, and the sample `x`."""

    def write(path, x):
        body = "".join(
            line.format(i=i, t=i / RATE, ms=1000 * i / RATE, x=float(v)) + "\n" for i, v in enumerate(x)
        )
        content = header + (body.replace(".", ",") if comma else body) + footer
        path.write_text(content, encoding=encoding, newline=newline)

    return write


def dated(x):
    return pd.Series(
        x.astype(float), pd.Timestamp("2024-03-01 23:59:59.9") + pd.to_timedelta(times(x), "s"), name="a"
    )


def matlab(contents, **options):
    return lambda path, x: scipy.io.savemat(path, contents(x.astype(float)), appendmat=False, **options)


def matlab_hdf5_of(path, fields):
    """The header's text is not MATLAB's, as only its version bytes are fixed."""
    with h5py.File(path, "w", userblock_size=512) as file:
        group = file.create_group("run")
        group.attrs["MATLAB_class"] = np.bytes_("struct")
        for name, value in fields.items():
            kind = "char" if isinstance(value, str) else "double"
            data = np.uint16([list(map(ord, value))]) if kind == "char" else np.atleast_2d(np.float64(value))
            group.create_dataset(name, data=data).attrs["MATLAB_class"] = np.bytes_(kind)
    with path.open("r+b") as file:
        file.write(b"Saved by a logger".ljust(124) + b"\0\2IM")


def hdf5(path, x):
    with h5py.File(path, "w") as file:
        file.create_dataset("run/acc", data=x).attrs["sample_rate"] = RATE


def hdf5_records(path, x):
    with h5py.File(path, "w") as file:
        file["table"] = frame(x).to_records(index=False)


def tdms(path, x, segments=1):
    with nptdms.TdmsWriter(path) as writer:
        for part in np.array_split(x, segments):
            writer.write_segment([nptdms.ChannelObject("run", "acc", part, {"wf_increment": 1 / RATE})])


def uff(path, x, /, binary=0, func_type=1, **fields):
    point = {"rsp_node": 1, "rsp_dir": 3, "ref_node": 1, "ref_dir": 3, "id1": "acc", "binary": binary}
    kinds = {
        f"{axis}_spec_data_type": kind
        for axis, kind in {"abscissa": 17, "ordinate": 12, "orddenom": 0}.items()
    }
    data = {"data": x.astype(float), "x": times(x), "abscissa_spacing": 1}
    pyuff.UFF(str(path)).write_sets(
        {"type": 58, "func_type": func_type, **point, **kinds, **data, **fields}, mode="add"
    )


def lvm(path, x, segments=1, mark=".", restart=False):
    parts = np.array_split(np.arange(len(x)), segments)
    lvm_segments(path, [(0 if restart else rows[0], x[rows]) for rows in parts], RATE, mark)


def lvm_segments(path, segments, rate, mark=".", timed=False, unit="", style=".6f"):
    """Each segment is its first row and its samples."""
    lines = ["LabVIEW Measurement\t", "Separator\tTab", f"Decimal_Separator\t{mark}"]
    lines += [f"X_Columns\t{'One' if timed else 'No'}", "***End_of_Header***\t"]
    for row, samples in segments:
        numbers = [f"X0\t{row / rate:.16E}\t", f"Delta_X\t{1 / rate:{style}}\t", "***End_of_Header***\t\t"]
        numbers.append("X_Value\tacc\tComment")
        numbers += [f"{(row + i) / rate:.6f}" * timed + f"\t{float(v)!r}" for i, v in enumerate(samples)]
        lines += ["\t", "Channels\t1\t", f"Y_Unit_Label\t{unit}\t", "X_Dimension\tTime\t"]
        lines += [line.replace(".", mark) for line in numbers]
    path.write_text("\n".join(lines) + "\n", newline="\r\n")


def workbook(path, rows):
    book = openpyxl.Workbook()
    book.active.append(["Measured on", datetime.date(2024, 3, 1)])
    sheet = book.create_sheet("data")
    for row in rows:
        sheet.append(row)
    book.save(path)


def npy(path, array):
    with path.open("wb") as file:
        np.save(file, array)


def npz(path, **arrays):
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)


ANALYSER = "Software:\tEDM 3.1\nBlock Size:\t3000\nSample Rate:\t12000\nY Axis Unit:\t(m/s²)\n\n"

# These state their rate.
TIMED = {
    "v5.mat": matlab(lambda x: {"x": x, "fs": RATE, "rate": 25}),
    "struct.mat": matlab(lambda x: {"run": {"sensor": {"x": x[:, None]}, "sr": RATE}}, do_compression=True),
    "settings.mat": matlab(lambda x: {"x": x, "setup": {"dt": 1 / RATE, "gains": [2.0, 1.0, 7.0]}}),
    "time_vector.mat": matlab(lambda x: {"t": times(x), "x": x}),
    "matrix.mat": matlab(lambda x: {"data": np.column_stack([times(x), x])}),
    "v73.mat": lambda path, x: matlab_hdf5_of(path, {"signal": x, "Fs": RATE}),
    "v4.mat": matlab(lambda x: {"x": x, "fs": RATE}, format="4"),
    "plain.h5": hdf5,
    "records.h5": hdf5_records,
    "arrays.npz": lambda path, x: npz(path, x=x, fs=RATE),
    "float.aiff": lambda path, x: soundfile.write(path, x, RATE, "FLOAT", format="AIFF"),
    "float.wav": lambda path, x: scipy.io.wavfile.write(path, RATE, x),
    "rf64.WAV": lambda path, x: soundfile.write(path, x, RATE, "DOUBLE", format="RF64"),
    "one.tdms": tdms,
    "segments.tdms": partial(tdms, segments=7),
    "ascii.uff": uff,
    "binary.unv": partial(uff, binary=1),
    "one.lvm": lvm,
    "segments.lvm": partial(lvm, segments=3, mark=","),
    "plain.parquet": lambda path, x: frame(x).to_parquet(path),
    "dated.parquet": lambda path, x: dated(x).to_frame().to_parquet(path),
    "rows.npy": lambda path, x: npy(path, np.stack([times(x), x])),
    "fields.npy": lambda path, x: npy(path, frame(x).to_records()),
    "book.xlsx": lambda path, x: workbook(
        path, [["Run 1"], [], ["Time [s]", "g"], *frame(x).to_numpy().tolist()]
    ),
    "pandas.csv": lambda path, x: frame(x).to_csv(path),
    "dated.csv": lambda path, x: dated(x).to_csv(path),
    "savetxt.dat": lambda path, x: np.savetxt(path, frame(x), header="time acc"),
    "no_suffix": text("{t:.6f},{x}"),
    "german.csv": text("{t:.7f};{x};", "Zeit [s];Beschleunigung [m/s²];\n", comma=True, encoding="cp1252"),
    "unicode.txt": text("{t}\t{x}", "时间\t振动\n", newline="\r\n", encoding="utf-16"),
    "bom.csv": text("{t},{x}", encoding="utf-8-sig"),
    "mac.csv": text("{t},{x}", "time,a\n", newline="\r"),
    "quoted.csv": text('"{t:.7f}";"{x}"', '"time";"a"\n', comma=True),
    "padded.asc": text(
        "  {t:12.7f}   {x:24.17e} ", "   time [s]    acc [g]\n  ------- -------\n", comma=True
    ),
    "milliseconds.csv": text("{ms:.4f}, {x}", "Time, Acc\nms, g\n"),
    "minutes.csv": lambda path, x: np.savetxt(path, frame(x) / [60, 1], header="Time(min) acc"),
    "coarse_time.csv": text("{t:.3f},{x}", "# fs = 12 kHz\ntime,acc\n"),
    "analyser.txt": text("{x}", ANALYSER, "\nEnd of data\n", comma=True, newline="\r\n"),
    "logger.csv": text(
        "{i},{x},ok,1797", "Run 7, 1 March\nSampling frequency (Hz),12000\nn,acc,status,rpm\n"
    ),
    "empty_rows.csv": text("{t};{x}\n;\n", "time;a\n"),
    "text_named.mat": text("{t}|{x}"),
}
# These need to be given one.
UNTIMED = {
    "bare.mat": matlab(lambda x: {"X105_DE_time": x, "X105RPM": 1797}),
    "vector.npy": npy,
    "column.txt": text("{x}"),
    "decimal_commas.csv": text("{x}", comma=True),
    "counter.csv": text("{i},{x}"),
    "vague_time.csv": text("{ms:.5f},{x}", "time,a\n"),
    "unnamed.csv": lambda path, x: pd.DataFrame(x.astype(float)).to_csv(path),
    "row.csv": lambda path, x: np.savetxt(path, x[None], delimiter=","),
}
WRITERS = TIMED | UNTIMED

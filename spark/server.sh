#!/usr/bin/env bash
# Runs a Spark Connect server on loopback, after installing Spark from conda-forge if it is not there yet.
#
#	spark/server.sh [PORT [SPARK-SUBMIT OPTION]...]
#
# The process becomes the server, so its pid stops it. SPARK_PREFIX says where Spark is installed.
set -euo pipefail

port=${1:-15002}
prefix=${SPARK_PREFIX:-${XDG_CACHE_HOME:-$HOME/.cache}/quoll/spark}

if [ ! -x "$prefix/bin/spark-submit" ]; then
	installer=$(command -v micromamba || command -v mamba || command -v conda) || {
		echo "installing Spark needs micromamba, mamba or conda" >&2
		exit 1
	}
	packages=(python=3.12 'pyspark=4.1' pandas pyarrow grpcio grpcio-status)
	command -v java >/dev/null || packages+=(openjdk=17)
	"$installer" create -y -q -p "$prefix" -c conda-forge "${packages[@]}"
fi

export PATH=$PATH:$prefix/bin SPARK_LOCAL_IP=127.0.0.1
SPARK_HOME=$("$prefix/bin/python" -c 'import importlib.util as u; print(u.find_spec("pyspark").submodule_search_locations[0])')
export SPARK_HOME
cd "$(mktemp -d)" # for the tables that it writes

exec "$SPARK_HOME/bin/spark-submit" --master 'local[*]' --driver-memory 4g \
	--driver-java-options "-XX:+UseParallelGC ${SPARK_JAVA_OPTIONS:-}" \
	--class org.apache.spark.sql.connect.service.SparkConnectServer \
	--conf spark.connect.grpc.binding.address=127.0.0.1 --conf "spark.connect.grpc.binding.port=$port" \
	--conf spark.ui.enabled=false --conf spark.log.level=WARN --conf "spark.sql.shuffle.partitions=$(getconf _NPROCESSORS_ONLN)" \
	"${@:2}" spark-internal

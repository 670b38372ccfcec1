# What slurm-count and parallel-count share.
# shellcheck shell=bash disable=SC2034,SC2154

# Sets folder, shards, count_arguments and engine_options from FOLDER K COUNT-ARGUMENTS... [-- ENGINE-OPTIONS...].
read_arguments() {
  if [[ $# -lt 3 || ! $2 =~ ^[1-9][0-9]*$ ]]; then
    sed -n '2,/^[^#]/s/^# //p' "$0" >&2
    exit 2
  fi
  mkdir -p -- "$1"
  folder=$(realpath -- "$1") shards=$2 count_arguments=()
  shift 2
  while [[ $# -gt 0 && $1 != -- ]]; do
    count_arguments+=("$1")
    shift
  done
  engine_options=("${@:2}")
  # Bad arguments, or a folder of another count, should fail here and not on every node.
  [[ ! -e $folder/1-of-$shards.ledger ]] || first=$(mktemp)
  if [[ -n ${first:-} ]]; then
    # A copy, since a job may hold the ledger itself.
    cp "$folder/1-of-$shards.ledger" "$first"
    trap 'rm -f "$first"' EXIT
  fi
  start_ledger 1 "${first:-$folder/1-of-$shards.ledger}"
}

# Creates or verifies the ledger of a shard, and does none of its work.
start_ledger() {
  local said status=0
  said=$("$nqueens" count "${count_arguments[@]}" --shard "$1/$shards" --ledger "$2" --threads 1 --time-limit 0 2>&1) ||
    status=$?
  [[ $status == [03] ]] || { echo "$said" >&2; exit "$status"; }
}

# Prints the shards that lack work, one a line.
unfinished_shards() {
  local report status=0
  report=$("$nqueens" merge "$folder" --format json 2>/dev/null) || status=$?
  if [[ $status != [03] ]]; then
    "$nqueens" merge "$folder" >&2
    exit "$status"
  elif [[ $report == *"\"shards\":$shards,"* ]]; then
    report=${report#*\"missing\":[}
    tr , '\n' <<<"${report%%]*}" | sed '/^$/d'
  else
    seq "$shards"
  fi
}

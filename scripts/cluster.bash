# What slurm-count and parallel-count share.
# shellcheck shell=bash disable=SC2034,SC2154

# Older ones take an empty array for an unset variable. macOS comes with 3.2.
if ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] < 404)); then
  echo "error: this script needs bash 4.4 or later, and this is $BASH_VERSION" >&2
  exit 2
fi

usage() {
  sed -n '2,/^[^#]/s/^# //p' "$0" >&2
  exit 2
}

# Reads FOLDER K COUNT-ARGUMENTS... [-- ENGINE-OPTIONS...] into folder, shards and engine_options. Of the count's
# arguments, those that the scripts set or pass on in their own way get a variable each, and the rest go into work.
# An independent count can share the folder of the first, since kind ends the names of its files.
read_arguments() {
  [[ $# -ge 3 && $2 =~ ^[1-9][0-9]*$ ]] || usage
  mkdir -p -- "$1"
  folder=$(realpath -- "$1")
  shards=$2
  work=() reuse=() method=auto plan='' threads='' time_limit='' progress='' kind=''
  shift 2
  while [[ $# -gt 0 && $1 != -- ]]; do
    case $1 in
      --board=* | --reuse=* | --method=* | --plan=* | --threads=* | --time-limit=* | -t=*)
        set -- "${1%%=*}" "${1#*=}" "${@:2}"
        continue
        ;;
      -t?*)
        set -- -t "${1#-t}" "${@:2}"
        continue
        ;;
      --board | --reuse | --method | --plan | --threads | --time-limit | -t)
        [[ $# -ge 2 ]] || { echo "error: $1 needs a value" >&2; exit 2; }
        read_option "$1" "$2"
        shift
        ;;
      --progress) progress=true ;;
      --independent) kind=-independent ;;
      *) work+=("$1") ;;
    esac
    shift
  done
  engine_options=("${@:2}")
  work+=(${kind:+--independent})
  # A path must hold in whichever folder a job starts.
  [[ $nqueens != */* ]] || nqueens=$(realpath -s -- "$nqueens")
}

read_option() {
  case $1 in
    --board) work+=("$1" "$(realpath -- "$2")") ;;
    --reuse) reuse+=("$1" "$(realpath -- "$2")") ;;
    --method) method=$2 ;;
    --plan) plan=$2 ;;
    --time-limit) time_limit=$2 ;;
    --threads | -t) threads=$2 ;;
  esac
}

# Runs the program, and prints its result. What it says beside that is shown only if it fails, which ends the script.
ask() {
  local status=0
  "$nqueens" "$@" 2>"$scratch/said" || status=$?
  [[ $status == [03] ]] || { cat "$scratch/said" >&2; exit "$status"; }
}

# Creates or verifies the ledger of a shard, and does none of its work.
start_ledger() {
  ask count "${work[@]}" "${reuse[@]}" "${@:3}" --shard "$1/$shards" --ledger "$2" --threads 1 --time-limit 0
}

# Sets todo to the shards that lack work, one a line, and adds to work the method and plan of the folder's ledgers.
# Bad arguments, or a folder of another count, should fail here and not on every node.
survey_folder() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  # The values are checked on the way to the help, and nothing is run.
  ask count ${threads:+--threads "$threads"} ${time_limit:+--time-limit "$time_limit"} --help >/dev/null
  # The trial lies elsewhere, so that a refusal leaves the folder as it was.
  start_ledger 1 "$scratch/trial.ledger" --reuse "$folder" --method "$method" ${plan:+--plan "$plan"}
  # Its records may come from other folders, so only its header is to count.
  head -n 1 "$scratch/trial.ledger" >"$scratch/new.ledger"
  local report ledger
  [[ $(<"$scratch/new.ledger") =~ method=([a-z]+)\ plan=([0-9]+) ]]
  work+=(--method "${BASH_REMATCH[1]}" --plan "${BASH_REMATCH[2]}")
  report=$(ask merge "$folder" "$scratch/new.ledger" --shards "$shards" ${kind:+--independent} --format json)
  report=${report#*\"missing\":[}
  todo=$(tr , '\n' <<<"${report%%]*}")

  # Where K has changed, what the earlier shards did is not done again.
  for ledger in "$folder"/*; do
    if [[ -f $ledger && ! $ledger =~ -of-$shards(-independent)?\.ledger$ ]]; then
      reuse+=(--reuse "$folder")
      break
    fi
  done
  ledger=$folder/1-of-$shards$kind.ledger
  [[ -e $ledger ]] || start_ledger 1 "$ledger"
}

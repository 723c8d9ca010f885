#!/bin/sh
# run_steps.sh SECONDS NAME...: in the guest, runs each /payload/steps/NAME in /out/NAME, for that long at most.
export PATH="/payload/bin:/payload/programs:$PATH"
limit=$1
shift
for name; do
    mkdir -m 1777 "/out/$name"
    (cd "/out/$name" && exec timeout -s KILL "$limit" sh -e "/payload/steps/$name") \
        >"/out/$name.stdout" 2>"/out/$name.stderr"
    status=$?
    echo $status >"/out/$name.status"
    # Shows how far a guest got if it hangs or panics.
    echo "step $name: $status"
done

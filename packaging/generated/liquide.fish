# Print an optspec for argparse to handle cmd's options that are independent of any subcommand.
function __fish_liquide_global_optspecs
    string join \n mode= quality= size= fullscreen lock fresh canvas= open-settings seed= image= config= preset= set= h/help V/version
end

function __fish_liquide_needs_command
    # Figure out if the current invocation already has a command.
    set -l cmd (commandline -opc)
    set -e cmd[1]
    argparse -s (__fish_liquide_global_optspecs) -- $cmd 2>/dev/null
    or return
    if set -q argv[1]
        # Also print the command, so this can be used to figure out what it is.
        echo $argv[1]
        return 1
    end
    return 0
end

function __fish_liquide_using_subcommand
    set -l cmd (__fish_liquide_needs_command)
    test -z "$cmd"
    and return 1
    contains -- $cmd[1] $argv
end

complete -c liquide -n "__fish_liquide_needs_command" -l mode -d 'The mode to start in' -r -f -a "flow\t''
bloom\t''
swirl\t''
zen\t''"
complete -c liquide -n "__fish_liquide_needs_command" -l quality -d 'How fine the fluid is' -r -f -a "auto\t''
light\t''
full\t''
ultra\t''"
complete -c liquide -n "__fish_liquide_needs_command" -l size -d 'The window\'s size in pixels' -r
complete -c liquide -n "__fish_liquide_needs_command" -l canvas -d 'Open this picture from the gallery' -r
complete -c liquide -n "__fish_liquide_needs_command" -l seed -d 'Fix the colours and the bursts' -r
complete -c liquide -n "__fish_liquide_needs_command" -l image -d 'A photo to melt: PNG, JPEG, WebP, GIF, BMP, TIFF, SVG, HEIC or AVIF' -r -F
complete -c liquide -n "__fish_liquide_needs_command" -l config -d 'A settings file to use instead of the usual one' -r -F
complete -c liquide -n "__fish_liquide_needs_command" -l preset -d 'The look to use: a name from `liquide presets`, or a .toml file' -r
complete -c liquide -n "__fish_liquide_needs_command" -l set -d 'Change a setting for this run, as in --set palette=ember' -r
complete -c liquide -n "__fish_liquide_needs_command" -l fullscreen -d 'Fill the screen'
complete -c liquide -n "__fish_liquide_needs_command" -l lock -d 'Hide the controls, for a child or a kiosk. Hold L or the padlock to unlock'
complete -c liquide -n "__fish_liquide_needs_command" -l fresh -d 'Start blank, and not with the picture that was last on screen'
complete -c liquide -n "__fish_liquide_needs_command" -l open-settings -d 'What Windows\' screensaver dialog asks for'
complete -c liquide -n "__fish_liquide_needs_command" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_needs_command" -s V -l version -d 'Print version'
complete -c liquide -n "__fish_liquide_needs_command" -a "render" -d 'Film a scene, with no window'
complete -c liquide -n "__fish_liquide_needs_command" -a "bench" -d 'Time a scene, with no window'
complete -c liquide -n "__fish_liquide_needs_command" -a "play" -d 'Replay a scene in the window, where you can join in'
complete -c liquide -n "__fish_liquide_needs_command" -a "wallpaper" -d 'Play behind the desktop\'s icons'
complete -c liquide -n "__fish_liquide_needs_command" -a "screensaver" -d 'Play over every monitor, until a key, a touch or a move of the mouse. It does not lock'
complete -c liquide -n "__fish_liquide_needs_command" -a "gallery" -d 'List your pictures, newest first'
complete -c liquide -n "__fish_liquide_needs_command" -a "presets" -d 'List the presets, with your own'
complete -c liquide -n "__fish_liquide_needs_command" -a "info" -d 'Show the adapter, the files that liquide keeps and your Drops'
complete -c liquide -n "__fish_liquide_needs_command" -a "check" -d 'Test whether this machine runs the fluid correctly, and print a report for a bug'
complete -c liquide -n "__fish_liquide_needs_command" -a "completions" -d 'Print a shell\'s completion script'
complete -c liquide -n "__fish_liquide_needs_command" -a "help" -d 'Print this message or the help of the given subcommand(s)'
complete -c liquide -n "__fish_liquide_using_subcommand render" -l out -d 'A .png of the last frame; a .gif, .mp4, .webm or .mov of the whole scene; or frames like f-%04d.png' -r -F
complete -c liquide -n "__fish_liquide_using_subcommand render" -l canvas -d 'Film or print a picture from the gallery, in place of a scene: with no id, the newest lasting one. A .png is sharp on A3 paper, unless --size limits it' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l start -d 'Film from this time of the scene or the song, in seconds or as m:ss. What comes before is played, and not filmed; --duration counts from here' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l text -d 'A name to show throughout, which the fluid flows round' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l logo -d 'A picture to show throughout, over the name, which the fluid flows round' -r -F
complete -c liquide -n "__fish_liquide_using_subcommand render" -l fps -d 'Frames a second, such as 30, 29.97 or 30000/1001. It never changes the speed of the fluid' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l fields -d 'Also save the last step\'s velocity.npy and dye.npy here' -r -f -a "(__fish_complete_directories)"
complete -c liquide -n "__fish_liquide_using_subcommand render" -l depth -d 'Bits for each channel of a PNG' -r -f -a "8\t''
16\t''"
complete -c liquide -n "__fish_liquide_using_subcommand render" -l size -d 'The picture\'s size in pixels [default: the scene\'s]' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l audio -d 'A song or a video whose sound to dance to. A video that is written gets that sound too' -r -F
complete -c liquide -n "__fish_liquide_using_subcommand render" -l duration -d 'How long it lasts, in seconds or as m:ss [default: as long as the scene says, or else as the music]' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l preset -d 'The look to use: a name from `liquide presets`, or a .toml file' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l set -d 'Change a setting for this run, as in --set palette=ember' -r
complete -c liquide -n "__fish_liquide_using_subcommand render" -l overwrite -d 'Let numbered frames replace or delete existing ones. An input is never replaced'
complete -c liquide -n "__fish_liquide_using_subcommand render" -l transparent -d 'Leave out the background colour (PNG, WebM and .mov)'
complete -c liquide -n "__fish_liquide_using_subcommand render" -l loop -d 'Make the last frame lead into the first'
complete -c liquide -n "__fish_liquide_using_subcommand render" -l reverse -d 'Play it backwards'
complete -c liquide -n "__fish_liquide_using_subcommand render" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand bench" -l size -d 'The picture\'s size in pixels [default: the scene\'s]' -r
complete -c liquide -n "__fish_liquide_using_subcommand bench" -l audio -d 'A song or a video whose sound to dance to. A video that is written gets that sound too' -r -F
complete -c liquide -n "__fish_liquide_using_subcommand bench" -l duration -d 'How long it lasts, in seconds or as m:ss [default: as long as the scene says, or else as the music]' -r
complete -c liquide -n "__fish_liquide_using_subcommand bench" -l preset -d 'The look to use: a name from `liquide presets`, or a .toml file' -r
complete -c liquide -n "__fish_liquide_using_subcommand bench" -l set -d 'Change a setting for this run, as in --set palette=ember' -r
complete -c liquide -n "__fish_liquide_using_subcommand bench" -l json -d 'Print JSON'
complete -c liquide -n "__fish_liquide_using_subcommand bench" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand play" -l mode -d 'The mode to start in' -r -f -a "flow\t''
bloom\t''
swirl\t''
zen\t''"
complete -c liquide -n "__fish_liquide_using_subcommand play" -l quality -d 'How fine the fluid is' -r -f -a "auto\t''
light\t''
full\t''
ultra\t''"
complete -c liquide -n "__fish_liquide_using_subcommand play" -l size -d 'The window\'s size in pixels' -r
complete -c liquide -n "__fish_liquide_using_subcommand play" -l canvas -d 'Open this picture from the gallery' -r
complete -c liquide -n "__fish_liquide_using_subcommand play" -l seed -d 'Fix the colours and the bursts' -r
complete -c liquide -n "__fish_liquide_using_subcommand play" -l image -d 'A photo to melt: PNG, JPEG, WebP, GIF, BMP, TIFF, SVG, HEIC or AVIF' -r -F
complete -c liquide -n "__fish_liquide_using_subcommand play" -l config -d 'A settings file to use instead of the usual one' -r -F
complete -c liquide -n "__fish_liquide_using_subcommand play" -l preset -d 'The look to use: a name from `liquide presets`, or a .toml file' -r
complete -c liquide -n "__fish_liquide_using_subcommand play" -l set -d 'Change a setting for this run, as in --set palette=ember' -r
complete -c liquide -n "__fish_liquide_using_subcommand play" -l fullscreen -d 'Fill the screen'
complete -c liquide -n "__fish_liquide_using_subcommand play" -l lock -d 'Hide the controls, for a child or a kiosk. Hold L or the padlock to unlock'
complete -c liquide -n "__fish_liquide_using_subcommand play" -l fresh -d 'Start blank, and not with the picture that was last on screen'
complete -c liquide -n "__fish_liquide_using_subcommand play" -l open-settings -d 'What Windows\' screensaver dialog asks for'
complete -c liquide -n "__fish_liquide_using_subcommand play" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand wallpaper" -l monitor -d 'Only this monitor, such as HDMI-1; give it once for each [default: all]' -r
complete -c liquide -n "__fish_liquide_using_subcommand wallpaper" -l preset -d 'The look to use: a name from `liquide presets`, or a .toml file' -r
complete -c liquide -n "__fish_liquide_using_subcommand wallpaper" -l set -d 'Change a setting for this run, as in --set palette=ember' -r
complete -c liquide -n "__fish_liquide_using_subcommand wallpaper" -l stop -d 'End the wallpaper that is running'
complete -c liquide -n "__fish_liquide_using_subcommand wallpaper" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand screensaver" -l window-id -d 'Draw in this window of another program [default: XSCREENSAVER_WINDOW, if that is set]' -r
complete -c liquide -n "__fish_liquide_using_subcommand screensaver" -l preset -d 'The look to use: a name from `liquide presets`, or a .toml file' -r
complete -c liquide -n "__fish_liquide_using_subcommand screensaver" -l set -d 'Change a setting for this run, as in --set palette=ember' -r
complete -c liquide -n "__fish_liquide_using_subcommand screensaver" -l root -d 'xscreensaver gives this to every hack'
complete -c liquide -n "__fish_liquide_using_subcommand screensaver" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand gallery" -l json -d 'Print JSON'
complete -c liquide -n "__fish_liquide_using_subcommand gallery" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand presets" -l json -d 'Print JSON'
complete -c liquide -n "__fish_liquide_using_subcommand presets" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand info" -l json -d 'Print JSON'
complete -c liquide -n "__fish_liquide_using_subcommand info" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand check" -l json -d 'Print JSON'
complete -c liquide -n "__fish_liquide_using_subcommand check" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand completions" -s h -l help -d 'Print help'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "render" -d 'Film a scene, with no window'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "bench" -d 'Time a scene, with no window'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "play" -d 'Replay a scene in the window, where you can join in'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "wallpaper" -d 'Play behind the desktop\'s icons'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "screensaver" -d 'Play over every monitor, until a key, a touch or a move of the mouse. It does not lock'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "gallery" -d 'List your pictures, newest first'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "presets" -d 'List the presets, with your own'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "info" -d 'Show the adapter, the files that liquide keeps and your Drops'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "check" -d 'Test whether this machine runs the fluid correctly, and print a report for a bug'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "completions" -d 'Print a shell\'s completion script'
complete -c liquide -n "__fish_liquide_using_subcommand help; and not __fish_seen_subcommand_from render bench play wallpaper screensaver gallery presets info check completions help" -f -a "help" -d 'Print this message or the help of the given subcommand(s)'

import cv2

from shutbox.sim.render.clips import Conditions


def write_video(path, frames, codec="MJPG"):
    size, rate = (Conditions.width, Conditions.height), 1000 / Conditions.frame_ms
    video = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*codec), rate, size)
    for frame in frames:
        video.write(frame)
    video.release()
